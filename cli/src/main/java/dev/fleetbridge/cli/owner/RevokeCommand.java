package dev.fleetbridge.cli.owner;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Cut a device off for good, or withdraw its invite.")
public final class RevokeCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NAME")
  private String name;

  public RevokeCommand() {}

  @Override
  public Integer call() throws Exception {
    return Terminal.show(GatewayClient.asOwner(new OwnerRequest.RevokeDevice(name), false));
  }
}
