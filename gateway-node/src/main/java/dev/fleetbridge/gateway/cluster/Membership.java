package dev.fleetbridge.gateway.cluster;

import dev.fleetbridge.gateway.store.Gateways;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.AddressFromURIString;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Join;
import org.apache.pekko.cluster.typed.JoinSeedNodes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the cluster through the database. Members keep a pulse going there. A gateway that can join
 * nobody and sees no pulse starts the cluster anew, and any older one then stops, so gateways can
 * start in any order and no two clusters last.
 */
public final class Membership {
  public static final Duration BEAT = Duration.ofSeconds(1);

  /** A pulse that stands still for this long has stopped. */
  private static final Duration SILENCE = Duration.ofSeconds(5);

  private static final Logger LOG = LoggerFactory.getLogger(Membership.class);

  private final Gateways gateways;
  private final String name;
  private final long generation;

  private Membership(Gateways gateways, String name, long generation) {
    this.gateways = gateways;
    this.name = name;
    this.generation = generation;
  }

  /** Returns once this gateway has been let in, however long that takes. */
  static Membership join(ActorSystem<?> system, Gateways gateways, String name) {
    Cluster cluster = Cluster.get(system);
    BooleanSupplier letIn = () -> !cluster.selfMember().status().equals(MemberStatus.removed());
    while (true) {
      Gateways.Pulse before = gateways.pulse();
      List<Address> others =
          gateways.all().stream()
              .filter(gateway -> !gateway.name().equals(name))
              .map(
                  gateway ->
                      AddressFromURIString.parse(
                          "pekko://" + GatewaySystem.NAME + "@" + gateway.clusterAddress()))
              .toList();
      if (!others.isEmpty()) {
        cluster.manager().tell(new JoinSeedNodes(others));
        if (Waiting.until(letIn, SILENCE)) {
          return new Membership(gateways, name, gateways.pulse().generation());
        }
      }
      if (gateways.found(before)) {
        cluster.manager().tell(Join.create(cluster.selfMember().address()));
        return new Membership(gateways, name, before.generation() + 1);
      }
      LOG.info(
          "Other gateways are running and have not let this one in yet. It dials {}.",
          others.stream().map(Address::hostPort).toList());
    }
  }

  /** Whether any gateway is running on this database. It takes a few seconds to be sure of none. */
  public static boolean anyRuns(Gateways gateways) {
    Gateways.Pulse before = gateways.pulse();
    return !gateways.all().isEmpty()
        && Waiting.until(() -> !gateways.pulse().equals(before), SILENCE);
  }

  /** False if this gateway has no place in the cluster any more. */
  boolean beat() {
    return gateways.beat(name, generation, Instant.now());
  }
}
