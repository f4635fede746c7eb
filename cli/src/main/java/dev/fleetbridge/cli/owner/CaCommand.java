package dev.fleetbridge.cli.owner;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Manage the certificate authority that devices trust.")
public final class CaCommand {
  public CaCommand() {}

  @Command(description = "Replace the authority. Devices move to the new one by themselves.")
  int rotate(
      @Option(
              names = "--overlap",
              paramLabel = "TIME",
              defaultValue = "90d",
              description =
                  "How long earlier authorities stay trusted (90d). A device that is away for all of it must enrol again.")
          String overlap)
      throws Exception {
    return Terminal.show(
        GatewayClient.asOwner(new OwnerRequest.RotateAuthority(Times.seconds(overlap)), false));
  }
}
