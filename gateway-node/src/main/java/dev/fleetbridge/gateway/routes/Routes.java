package dev.fleetbridge.gateway.routes;

import dev.fleetbridge.gateway.calls.CallPipeline;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.calls.Seat;
import dev.fleetbridge.gateway.mcp.Endpoint;
import dev.fleetbridge.gateway.oauth.GrantCallers;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.gateway.workspaces.Seating;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns a secret into the endpoint that it opens. There is no way in without one. */
public record Routes(
    Directory directory,
    CallPipeline pipeline,
    AuditLog audit,
    String filesDevice,
    GrantCallers grants) {
  public static final String ALL_TOOLSETS = "all";
  private static final Pattern WORKSPACE_PATH =
      Pattern.compile("/mcp/(?:session|workspaces/([^/]+))/?");

  public Token authenticate(String secret, String peer) {
    return directory
        .current()
        .tokenWithSecret(secret)
        .orElseThrow(
            () ->
                refuse(
                    peer,
                    secret.isEmpty()
                        ? "No token was sent."
                        : "The token is not valid, or was revoked."));
  }

  public Token authenticate(String secret, Grant.Route route, String peer) {
    Token token =
        GrantCallers.isAccessToken(secret) ? signedIn(secret, peer) : authenticate(secret, peer);
    if (token.grant().route() != route) {
      throw refuse(
          peer,
          isFor(token)
              + " One for "
              + route.path()
              + " is made with `--route "
              + Names.of(route)
              + "`.");
    }
    return token;
  }

  private Token signedIn(String accessToken, String peer) {
    return grants
        .withSecret(accessToken, directory.current())
        .orElseThrow(
            () ->
                refuse(
                    peer, "The access token has expired, was revoked, or is for another address."));
  }

  /** The toolsets are a comma-separated list, "all", or empty for the default ones. */
  public Endpoint endpoint(Token token, String toolsets, boolean structured) {
    return switch (token.grant().route()) {
      case COMPUTER, REST ->
          new ComputerRoute(
              pipeline, new Caller(token, token.grant().select(parse(toolsets))), structured);
      case FILES -> new FilesRoute(pipeline, token, filesDevice, structured);
      case METRICS ->
          throw new Refusal(
              ErrorCode.UNAUTHORIZED, isFor(token), "Use another token to call tools.");
    };
  }

  /** Whether a path is one of the two workspace routes, which take the tokens of /mcp. */
  public static boolean isForWorkspaces(String path) {
    return WORKSPACE_PATH.matcher(path).matches();
  }

  /** The toolsets that a path serves to a token that is not limited to some. */
  public static Set<Toolset> usualToolsetsAt(String path) {
    var usual = new HashSet<>(Grant.DEFAULT.select(Set.of()));
    if (WORKSPACE_PATH.matcher(path).matches()) {
      usual.addAll(WorkspaceRoute.MORE_TOOLSETS);
    }
    return usual;
  }

  /** With no toolsets asked for, it serves those that coding needs beside the default ones. */
  public Endpoint workspaceEndpoint(String path, Token token, String toolsets, boolean structured) {
    var asked = new HashSet<>(parse(toolsets));
    if (asked.isEmpty()) {
      asked.addAll(token.grant().select(Set.of()));
      asked.addAll(WorkspaceRoute.MORE_TOOLSETS);
    }
    String id = WORKSPACE_PATH.matcher(path).replaceFirst("$1");
    if (id.isEmpty()) {
      asked.add(Toolset.WORKSPACE);
    }
    var caller = new Caller(token, token.grant().select(asked));
    return new WorkspaceRoute(
        pipeline,
        id.isEmpty()
            ? caller
            : caller.at(new Seat(Seating.named(id, pipeline.accessOf(caller)), null)),
        structured);
  }

  static Set<Toolset> parse(String toolsets) {
    var chosen = EnumSet.noneOf(Toolset.class);
    for (String word : toolsets.split(",", -1)) {
      String name = word.strip();
      if (name.equals(ALL_TOOLSETS)) {
        chosen.addAll(EnumSet.allOf(Toolset.class));
      } else if (!name.isEmpty()) {
        chosen.add(Names.choose(Toolset.class, name, "toolset"));
      }
    }
    return chosen;
  }

  private static String isFor(Token token) {
    return "The token " + token.name() + " is for " + token.grant().route().path() + ".";
  }

  private Refusal refuse(String peer, String why) {
    audit.noteStranger(AuditRecord.event("auth_refused", null, "from " + peer + ": " + why));
    return new Refusal(
        ErrorCode.UNAUTHORIZED,
        why,
        "Send `Authorization: Bearer TOKEN`. The owner makes a token with `fleetbridge token create NAME`.");
  }
}
