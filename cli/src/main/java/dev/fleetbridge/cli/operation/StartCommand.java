package dev.fleetbridge.cli.operation;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.nodes.NodeKind;
import dev.fleetbridge.runtime.config.Home;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Unmatched;

@Command(
    description = {
      "Run this machine's gateway or device in the background.",
      "It takes the flags of `up`, or on an enrolled device those of `device run`."
    })
public final class StartCommand implements Callable<Integer> {
  @Unmatched private List<String> flags = new ArrayList<>();

  public StartCommand() {}

  @Override
  public Integer call() throws Exception {
    Home home = Home.fromEnvironment();
    var background = new Background(home);
    if (flags.isEmpty() && background.running().isPresent()) {
      Terminal.guide("It is running already.");
      return 0;
    }
    return background.start(
        Stream.concat(NodeKind.of(home).command().stream(), flags.stream()).toList());
  }
}
