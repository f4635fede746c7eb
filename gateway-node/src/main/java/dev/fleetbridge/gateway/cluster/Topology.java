package dev.fleetbridge.gateway.cluster;

import dev.fleetbridge.gateway.sharding.DeviceEntity;
import dev.fleetbridge.gateway.sharding.Presence;
import dev.fleetbridge.gateway.sharding.Route;
import dev.fleetbridge.gateway.store.Gateways;
import dev.fleetbridge.gateway.store.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import org.apache.pekko.cluster.sharding.ShardRegion;
import org.apache.pekko.cluster.sharding.typed.ClusterShardingQuery;
import org.apache.pekko.cluster.sharding.typed.GetClusterShardingStats;
import org.apache.pekko.cluster.sharding.typed.HashCodeMessageExtractor;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.typed.Cluster;
import org.jspecify.annotations.Nullable;

/** The gateways as this one sees them right now: how each stands, and what it holds. */
public final class Topology {
  private static final Duration STATS_LIMIT = Duration.ofSeconds(1);

  private final ActorSystem<?> system;
  private final Presence presence;
  private final List<Gateways.Entry> gateways;
  private final boolean single;

  /**
   * One gateway.
   *
   * @param state Pekko's word for a member, or unreachable, or stopped
   * @param shards how many entities each of its shards has, by the shard's number
   */
  public record Host(
      String name, String deviceAddress, String state, boolean self, Map<String, Object> shards) {}

  /** A single gateway is not in the store, so its device address is given. */
  public Topology(ActorSystem<?> system, Presence presence, Store store, String deviceAddress) {
    this.system = system;
    this.presence = presence;
    List<Gateways.Entry> stored = new Gateways(store).all();
    single = stored.isEmpty();
    gateways =
        single
            ? List.of(
                new Gateways.Entry(
                    "gateway",
                    addressOf(Cluster.get(system).selfMember().address()),
                    deviceAddress,
                    null))
            : stored;
  }

  /** It asks every member for its shards, and leaves out those of one that is slow to say. */
  public List<Host> hosts() {
    Cluster cluster = Cluster.get(system);
    var states = new HashMap<String, String>();
    cluster
        .state()
        .getMembers()
        .forEach(
            member ->
                states.put(
                    addressOf(member.address()),
                    member.status().toString().toLowerCase(Locale.ROOT)));
    cluster
        .state()
        .getUnreachable()
        .forEach(member -> states.put(addressOf(member.address()), "unreachable"));
    String self = addressOf(cluster.selfMember().address());
    Map<String, Map<String, Object>> shards = shardsByAddress(self);
    return gateways.stream()
        .map(
            gateway ->
                new Host(
                    gateway.name(),
                    gateway.deviceAddress(),
                    states.getOrDefault(gateway.clusterAddress(), "stopped"),
                    gateway.clusterAddress().equals(self),
                    shards.getOrDefault(gateway.clusterAddress(), Map.of())))
        .toList();
  }

  /** The gateway that holds the device's link, if any does. */
  public @Nullable String holderOf(String device) {
    Route route = presence.routeTo(device);
    return route == null
        ? null
        : gateways.stream()
            .filter(
                gateway -> single || route.gateway().contains("@" + gateway.clusterAddress() + "#"))
            .map(Gateways.Entry::name)
            .findFirst()
            .orElse(null);
  }

  public int shardCount() {
    return system.settings().config().getInt("pekko.cluster.sharding.number-of-shards");
  }

  public String shardOf(String device) {
    return new HashCodeMessageExtractor<>(shardCount()).shardId(device);
  }

  private Map<String, Map<String, Object>> shardsByAddress(String self) {
    var shards = new HashMap<String, Map<String, Object>>();
    AskPattern.<ClusterShardingQuery, ShardRegion.ClusterShardingStats>ask(
            ClusterSharding.get(system).shardState(),
            replyTo -> new GetClusterShardingStats(DeviceEntity.TYPE, STATS_LIMIT, replyTo),
            STATS_LIMIT.multipliedBy(2),
            system.scheduler())
        .thenApply(ShardRegion.ClusterShardingStats::getRegions)
        .exceptionally(_ -> Map.of())
        .toCompletableFuture()
        .join()
        .forEach(
            (address, region) ->
                shards.put(address.hasLocalScope() ? self : addressOf(address), region.getStats()));
    return shards;
  }

  private static String addressOf(Address member) {
    return member.hostPort().substring(member.hostPort().indexOf('@') + 1);
  }
}
