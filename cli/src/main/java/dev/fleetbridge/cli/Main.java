package dev.fleetbridge.cli;

import dev.fleetbridge.cli.client.CallCommand;
import dev.fleetbridge.cli.nodes.WithoutManifests;
import dev.fleetbridge.cli.owner.DevicesCommand;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.control.ControlAnswer;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;

/** The entry point. Data goes to stdout and guidance to stderr. */
public final class Main {
  private static final String JSON = "--json";

  private Main() {}

  public static void main(String[] arguments) {
    if (arguments.length > 0 && arguments[0].equals("up")) {
      WithoutManifests.install();
    }
    System.exit(run(arguments));
  }

  /**
   * Scripts run {@code devices} and {@code call} in loops, so their plain forms skip the parser,
   * which takes several times as long to load as the JVM does to start.
   */
  public static int run(String[] arguments) {
    var words = new ArrayList<>(List.of(arguments));
    boolean json = words.indexOf(JSON) > 0 && words.remove(JSON);
    try {
      if (words.equals(List.of("devices"))) {
        return DevicesCommand.list(json);
      }
      if (words.size() > 1
          && words.getFirst().equals("call")
          && words.stream().noneMatch(word -> word.startsWith("-"))) {
        return CallCommand.call(words.get(1), words.subList(2, words.size()), json);
      }
    } catch (IOException | GeneralSecurityException | RuntimeException failure) {
      return report(failure, json);
    }
    return Commands.run(arguments);
  }

  static int report(Exception failure, boolean json) {
    return Terminal.show(ControlAnswer.of(Failures.problemOf(failure), json));
  }
}
