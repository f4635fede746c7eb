package dev.fleetbridge.gateway.calls;

import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.protocol.tools.Toolset;
import java.util.EnumSet;
import java.util.Set;

/**
 * An authenticated request's standing.
 *
 * @param toolsets those that this request is served, within the token's own
 */
public record Caller(Token token, Set<Toolset> toolsets, Selector devices) {

  public Caller(Token token, Set<Toolset> toolsets) {
    this(token, toolsets, token.grant().selector());
  }

  /** A caller that is served every toolset that its token allows. */
  public static Caller withAllToolsets(Token token) {
    return new Caller(token, token.grant().select(EnumSet.allOf(Toolset.class)));
  }

  public boolean reaches(Device device) {
    return devices.matches(device.name(), device.terms().labels());
  }

  public Grant grant() {
    return token.grant();
  }
}
