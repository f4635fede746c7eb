package dev.fleetbridge.cli.owner;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Refuse a waiting call, or take an approval back.")
public final class DenyCommand implements Callable<Integer> {
  @Parameters(paramLabel = "ID")
  private String id;

  public DenyCommand() {}

  @Override
  public Integer call() throws Exception {
    return Terminal.show(GatewayClient.asOwner(new OwnerRequest.Deny(id), false));
  }
}
