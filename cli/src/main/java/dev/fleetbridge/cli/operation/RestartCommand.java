package dev.fleetbridge.cli.operation;

import dev.fleetbridge.cli.config.ConfigFile;
import dev.fleetbridge.cli.nodes.NodeKind;
import dev.fleetbridge.cli.nodes.RunningNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    description =
        "Stop this machine's gateway or device, and start it in the background with the same flags.")
public final class RestartCommand implements Callable<Integer> {
  public RestartCommand() {}

  @Override
  public Integer call() throws Exception {
    Home home = Home.fromEnvironment();
    var background = new Background(home);
    RunningNode node = background.running().orElse(null);
    if (node == null) {
      return background.start(NodeKind.of(home).command());
    }
    if (node.service()) {
      throw new Refusal(
          ErrorCode.ALREADY_RUNNING,
          "A service manager runs this node, so it was left alone.",
          "Restart the service there, or run `fleetbridge service install` again.");
    }
    // A node that could not start again is not stopped.
    for (ConfigFile config : ConfigFile.values()) {
      config.check(home);
    }
    background.stop(node.pid());
    return background.start(node.arguments());
  }
}
