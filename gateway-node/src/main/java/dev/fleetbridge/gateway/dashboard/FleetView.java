package dev.fleetbridge.gateway.dashboard;

import dev.fleetbridge.gateway.approvals.Approvals;
import dev.fleetbridge.gateway.cluster.Topology;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.owner.OwnerDesk;
import dev.fleetbridge.gateway.owner.Standing;
import dev.fleetbridge.gateway.sharding.Presence;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Joining;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.protocol.tools.fleet.ListDevices;
import dev.fleetbridge.runtime.Version;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;

/** What the dashboard polls: small enough for a thousand devices every few seconds. */
record FleetView(OwnerDesk desk, ActorSystem<?> system) {
  /** What every page shows, and the words that its forms offer. */
  record Summary(
      String version,
      @Nullable String mcpUrl,
      List<String> approvals,
      List<Scope> scopes,
      List<Toolset> toolsets,
      Map<String, String> routes) {}

  record Picture(List<Topology.Host> gateways, int shards, List<Row> devices) {}

  record Row(
      String name,
      Presence.State state,
      @Nullable String trouble,
      Map<String, String> labels,
      String hostname,
      String platform,
      String version,
      String profile,
      String commands,
      boolean writes,
      @Nullable String gateway,
      String shard,
      @Nullable Instant lastSeen) {}

  /** A device's row, and all that {@code fleetbridge devices --json} says of it. */
  record Detail(Row row, ListDevices.Entry entry, @Nullable String key) {}

  Summary summary() {
    var routes = new LinkedHashMap<String, String>();
    Stream.of(Grant.Route.values()).forEach(route -> routes.put(Names.of(route), route.path()));
    return new Summary(
        Version.CURRENT,
        desk.standing().mcpUrl(),
        new Approvals(desk.store(), desk.clock()).pendingIds(),
        List.of(Scope.values()),
        List.of(Toolset.values()),
        routes);
  }

  Picture picture() {
    Topology topology = topology();
    return new Picture(
        topology.hosts(),
        topology.shardCount(),
        desk.directory().confirmed().devices().stream()
            .map(device -> rowOf(device, topology))
            .toList());
  }

  Detail device(String name) {
    Device device =
        desk.directory()
            .confirmed()
            .device(name)
            .filter(found -> !found.revoked())
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.UNKNOWN_DEVICE,
                        "There is no device named " + Names.quote(name) + ".",
                        "It may have been revoked."));
    Row row = rowOf(device, topology());
    // A gateway's own device has no key.
    String key =
        device.keyPin().matches("[0-9a-f]{64}") ? Joining.fingerprint(device.keyPin()) : null;
    return new Detail(
        row, device.toEntry(row.state() != Presence.State.OFFLINE, row.trouble(), _ -> true), key);
  }

  private Topology topology() {
    Standing standing = desk.standing();
    return new Topology(
        system,
        standing.presence(),
        desk.store(),
        Listeners.address(standing.deviceHost(), standing.devicePort()));
  }

  private Row rowOf(Device device, Topology topology) {
    Presence presence = desk.standing().presence();
    Presence.State state = presence.stateOf(device.name());
    Offer offer = device.offer();
    return new Row(
        device.name(),
        state,
        presence.trouble(device.name()),
        new TreeMap<>(device.terms().labels()),
        offer.getHostname(),
        offer.getPlatform(),
        offer.getVersion(),
        offer.getProfile(),
        offer.getCommandMode(),
        offer.getWritableRootsCount() > 0,
        topology.holderOf(device.name()),
        topology.shardOf(device.name()),
        state == Presence.State.OFFLINE ? device.lastSeen() : null);
  }
}
