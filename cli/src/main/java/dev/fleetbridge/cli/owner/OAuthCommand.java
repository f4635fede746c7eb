package dev.fleetbridge.cli.owner;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import java.util.List;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "List and revoke what clients were granted by signing in.")
public final class OAuthCommand {
  public OAuthCommand() {}

  /** One grant, or all. */
  static final class Which {
    @Parameters(paramLabel = "GRANT", description = "Its name or id.")
    String grant = "";

    @Option(names = "--all", required = true, description = "Every grant.")
    boolean all;
  }

  @Command(description = "List the grants.")
  int grants(@Option(names = "--json", description = "Print JSON.") boolean json) throws Exception {
    return Terminal.show(GatewayClient.asOwner(new OwnerRequest.ListGrants(), json));
  }

  @Command(description = "Revoke a grant at once. Its client must sign in again.")
  int revoke(@ArgGroup(multiplicity = "1") Which which) throws Exception {
    return Terminal.show(
        GatewayClient.asOwner(
            which.all
                ? new OwnerRequest.RevokeAllGrants()
                : new OwnerRequest.RevokeGrant(which.grant),
            false));
  }

  @Command(description = "List the clients that may ask for a grant.")
  int clients(@Option(names = "--json", description = "Print JSON.") boolean json)
      throws Exception {
    return Terminal.show(GatewayClient.asOwner(new OwnerRequest.ListClients(), json));
  }

  @Command(name = "add-client", description = "Print the id of a new client that cannot register.")
  int addClient(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--redirect",
              required = true,
              paramLabel = "URL",
              description = "Where its codes are sent. Repeat it for several.")
          List<String> redirects,
      @Option(names = "--secret", description = "Give it a secret too.") boolean secret)
      throws Exception {
    return Terminal.show(
        GatewayClient.asOwner(new OwnerRequest.AddClient(name, redirects, secret), false));
  }

  @Command(name = "revoke-client", description = "Remove a client, and revoke its grants.")
  int revokeClient(@Parameters(paramLabel = "ID") String id) throws Exception {
    return Terminal.show(GatewayClient.asOwner(new OwnerRequest.RevokeClient(id), false));
  }
}
