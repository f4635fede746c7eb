package dev.fleetbridge.gateway.calls;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.tools.Toolset;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An authenticated request's standing.
 *
 * @param toolsets those that this request is served, within the token's own
 * @param seat null outside a workspace
 */
public record Caller(Token token, Set<Toolset> toolsets, Selector devices, @Nullable Seat seat) {
  private static final int SESSION_DIGITS = 12;

  public Caller(Token token, Set<Toolset> toolsets) {
    this(token, toolsets, token.grant().selector(), null);
  }

  /** A caller that is served every toolset that its token allows. */
  public static Caller withAllToolsets(Token token) {
    return new Caller(token, token.grant().select(EnumSet.allOf(Toolset.class)));
  }

  /** The same, in whatever workspace this caller is. */
  public Caller everyToolset() {
    return new Caller(token, withAllToolsets(token).toolsets(), devices, seat);
  }

  public Caller at(Seat place) {
    return new Caller(token, toolsets, devices, place);
  }

  /** For a tool that is only admitted in a workspace. */
  public Seat seated() {
    return requireNonNull(seat);
  }

  public @Nullable Workspace workspace() {
    return seat == null ? null : seat.workspace();
  }

  /** What this chat's memories are filed under. It tells nothing of the binding. */
  public String sessionId() {
    return seated().workspace().id()
        + "-"
        + Sha256.hex("session " + requireNonNullElse(seated().bindingHash(), token.id()))
            .substring(0, SESSION_DIGITS);
  }

  public boolean reaches(Device device) {
    return (seat == null || seat.workspace().device().equals(device.name()))
        && device.isIn(devices);
  }

  public Grant grant() {
    return token.grant();
  }
}
