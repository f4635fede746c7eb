package dev.fleetbridge.gateway.oauth;

import dev.fleetbridge.gateway.calls.Access;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.ToolSpec;
import java.time.InstantSource;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns an access token into a caller, from memory, under today's caps. */
public record GrantCallers(boolean enabled, Issuer issuer, Caps caps, InstantSource clock) {

  public static boolean isAccessToken(String secret) {
    return secret.startsWith(TokenMint.ACCESS_PREFIX);
  }

  public Optional<Token> withSecret(String secret, Fleet fleet) {
    return fleet
        .accessToken(secret)
        .filter(token -> enabled && token.resource().equals(issuer.resource()))
        .filter(token -> token.expiresAt().isAfter(clock.instant()))
        .map(token -> narrowed(token.caller(), token.caller().grant(), fleet));
  }

  /** The scopes that a grant should ask for, if one more would let it use the tool. */
  public Optional<Set<Scope>> stepUp(Access access, ToolSpec tool) {
    Grant held = access.caller().grant();
    var wanted = EnumSet.of(tool.scope());
    wanted.addAll(held.scopes());
    Token wider =
        narrowed(
            access.caller().token(),
            new Grant(wanted, held.devices(), held.toolsets(), held.route()),
            access.fleet());
    var widened = new Access(access.fleet(), Caller.withAllToolsets(wider), access.profile());
    return widened.mayUse(tool)
            && (tool.onGateway()
                || widened.devices().stream().anyMatch(device -> device.offers(tool)))
        ? Optional.of(wanted)
        : Optional.empty();
  }

  private Token narrowed(Token caller, Grant grant, Fleet fleet) {
    return new Token(caller.id(), caller.name(), caps.narrow(grant, fleet), caller.createdAt());
  }

  /** Scopes as OAuth writes them. */
  public static String words(Set<Scope> scopes) {
    return scopes.stream().sorted().map(Names::of).collect(Collectors.joining(" "));
  }
}
