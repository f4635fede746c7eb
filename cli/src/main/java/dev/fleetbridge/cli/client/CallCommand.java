package dev.fleetbridge.cli.client;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Call a tool through the running gateway.",
      "It acts as $FLEETBRIDGE_TOKEN, or else as a built-in token with the default scopes."
    })
public final class CallCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "TOOL")
  private String tool;

  @Parameters(
      index = "1..*",
      paramLabel = "KEY=VALUE",
      description = "An argument. Write a list or an object as JSON.")
  private List<String> pairs = new ArrayList<>();

  @Option(names = "--json", description = "Print the result as JSON.")
  private boolean json;

  public CallCommand() {}

  @Override
  public Integer call() throws IOException {
    return call(tool, pairs, json);
  }

  public static int call(String tool, List<String> pairs, boolean json) throws IOException {
    var arguments = new LinkedHashMap<String, String>();
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals < 1
          || arguments.put(pair.substring(0, equals), pair.substring(equals + 1)) != null) {
        throw new Refusal(
            ErrorCode.INVALID_ARGUMENT,
            Names.quote(pair) + " is not a new argument.",
            "Write each once, as key=value.");
      }
    }
    return Terminal.show(GatewayClient.call(tool, arguments, json));
  }
}
