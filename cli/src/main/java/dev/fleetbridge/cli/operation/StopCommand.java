package dev.fleetbridge.cli.operation;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.nodes.NodeProcess;
import dev.fleetbridge.cli.nodes.RunningNode;
import dev.fleetbridge.runtime.config.Home;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(description = "Stop this machine's gateway or device. Its commands end with it.")
public final class StopCommand implements Callable<Integer> {
  public StopCommand() {}

  @Override
  public Integer call() throws Exception {
    Home home = Home.fromEnvironment();
    var background = new Background(home);
    // The record of a ready node also names one that an earlier version started.
    Optional<Long> pid = NodeProcess.find(home);
    if (pid.isEmpty()) {
      pid = background.running().map(RunningNode::pid);
    }
    if (pid.isPresent()) {
      background.stop(pid.get());
    } else {
      Terminal.guide("Nothing is running from " + home.folder() + ".");
    }
    return 0;
  }
}
