package dev.fleetbridge.cli.owner;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Toolset;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Create, list and revoke the tokens that MCP clients use.")
public final class TokenCommand {
  public TokenCommand() {}

  @Command(description = "Print a new token. It is shown only once.")
  int create(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--scopes",
              split = ",",
              paramLabel = "SCOPE",
              description =
                  "Default: computer:read,computer:write,computer:execute,computer:process.")
          @Nullable List<String> scopes,
      @Option(
              names = "--devices",
              split = ",",
              paramLabel = "NAME",
              description = "Names, or labels such as os=linux,env=prod. Default: every device.")
          @Nullable List<String> devices,
      @Option(
              names = "--toolsets",
              split = ",",
              paramLabel = "NAME",
              description = "Default: any toolset.")
          @Nullable List<String> toolsets,
      @Option(
              names = "--route",
              paramLabel = "ROUTE",
              defaultValue = "computer",
              description =
                  "computer (/mcp), files (/mcp/files), rest (a key that signs for /api/v1/tool) or metrics (/metrics).")
          String route)
      throws Exception {
    var grant =
        new Grant(
            scopes == null ? Scope.DEFAULTS : Choices.of(Scope.class, scopes, "scope"),
            devices == null ? Set.of() : Choices.words(devices, "device"),
            toolsets == null ? Set.of() : Choices.of(Toolset.class, toolsets, "toolset"),
            Names.choose(Grant.Route.class, route, "route"));
    return Terminal.show(GatewayClient.asOwner(new OwnerRequest.CreateToken(name, grant), false));
  }

  @Command(description = "List the tokens, without their secrets.")
  int list(@Option(names = "--json", description = "Print JSON.") boolean json) throws Exception {
    return Terminal.show(GatewayClient.asOwner(new OwnerRequest.ListTokens(), json));
  }

  @Command(description = "Revoke a token at once.")
  int revoke(@Parameters(paramLabel = "NAME") String name) throws Exception {
    return Terminal.show(GatewayClient.asOwner(new OwnerRequest.RevokeToken(name), false));
  }
}
