package dev.fleetbridge.cli.owner;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Set or remove a device's labels, by which calls and tokens select devices.")
public final class LabelCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "NAME")
  private String name;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "KEY=VALUE",
      description = "A label to set. KEY= removes it.")
  private Map<String, String> changes = new LinkedHashMap<>();

  public LabelCommand() {}

  @Override
  public Integer call() throws Exception {
    return Terminal.show(GatewayClient.asOwner(new OwnerRequest.LabelDevice(name, changes), false));
  }
}
