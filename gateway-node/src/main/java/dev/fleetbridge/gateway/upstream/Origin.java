package dev.fleetbridge.gateway.upstream;

import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.protocol.link.Listed;
import dev.fleetbridge.protocol.link.Upstream;
import dev.fleetbridge.protocol.mcp.ListKind;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.UpstreamCall;
import java.util.function.Predicate;

/** One upstream server on one device. */
public record Origin(Device device, Upstream server) {
  ToolSpec spec(String name, boolean readOnly) {
    return UpstreamCall.spec(name, Device.scopeOf(server), readOnly);
  }

  boolean lists(ListKind kind, Predicate<String> key) {
    return kind.of(server).stream().map(Listed::getKey).anyMatch(key);
  }
}
