package dev.fleetbridge.cli.owner;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Print a link that signs you in to the dashboard. It works once, for 10 minutes.")
public final class DashboardCommand implements Callable<Integer> {
  @Option(
      names = "--reset",
      description = "Instead, sign every browser out and turn off signing in by passphrase.")
  private boolean reset;

  public DashboardCommand() {}

  @Override
  public Integer call() throws Exception {
    return Terminal.show(
        GatewayClient.asOwner(
            reset ? new OwnerRequest.ResetSignIn() : new OwnerRequest.LinkToDashboard(), false));
  }
}
