package dev.fleetbridge.cli.owner;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "List the devices.")
public final class DevicesCommand implements Callable<Integer> {
  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  public DevicesCommand() {}

  @Override
  public Integer call() throws Exception {
    return list(json);
  }

  public static int list(boolean json) throws IOException, GeneralSecurityException {
    return Terminal.show(
        GatewayClient.asOwner(OwnerRequest.ShowDevices.class.getSimpleName(), Map.of(), json));
  }
}
