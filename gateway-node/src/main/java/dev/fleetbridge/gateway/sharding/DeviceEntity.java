package dev.fleetbridge.gateway.sharding;

import java.time.Duration;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;
import org.jspecify.annotations.Nullable;

/**
 * One device, as the cluster sees it. It decides which link is the device's, and every call gets
 * its route here. It holds no call and every message to it can be repeated, so nothing is lost when
 * it moves or dies: its successor starts from the links that the gateways say they hold.
 */
public final class DeviceEntity {
  public static final EntityTypeKey<Command> TYPE = EntityTypeKey.create(Command.class, "device");

  /** How long a link has to prove that it lives when a second process claims its identity. */
  static final Duration PROOF_LIMIT = Duration.ofSeconds(3);

  /** What an entity is told. */
  public sealed interface Command {}

  /** That gateway has calls to send. */
  public record Locate(String origin) implements Command {}

  /** A new link asks to be the device's. */
  public record Attach(Route route) implements Command {}

  public record Detach(long link) implements Command {}

  /** The link answered its probe. */
  public record Alive(long link) implements Command {}

  /** The entity's own timer. */
  public record ProofOverdue(long newcomer) implements Command {}

  private final String device;
  private final TimerScheduler<Command> timers;
  private final Switchboard board;
  private final Presence presence;
  private @Nullable Route current;

  /** A newcomer that waits while the current link is asked for a sign of life. */
  private @Nullable Route challenger;

  static Behavior<Command> create(String device, Switchboard board, Presence presence) {
    return Behaviors.withTimers(
        timers ->
            Behaviors.receiveMessage(new DeviceEntity(device, timers, board, presence)::handle));
  }

  private DeviceEntity(
      String device, TimerScheduler<Command> timers, Switchboard board, Presence presence) {
    this.device = device;
    this.timers = timers;
    this.board = board;
    this.presence = presence;
  }

  private Behavior<Command> handle(Command command) {
    if (current == null || !board.isReachable(current.gateway())) {
      current = presence.routeTo(device);
    }
    switch (command) {
      case Locate(String origin) -> board.post(origin, device, new Notice.Located(current));
      case Attach(Route newcomer) -> attach(newcomer);
      case Detach(long link) -> detach(link);
      case Alive(long link) -> {
        if (challenger != null && is(current, link)) {
          tellHolder(challenger, new Notice.Duplicate(challenger.link(), true));
          challenger = null;
        }
      }
      case ProofOverdue(long newcomer) -> {
        if (challenger != null && is(challenger, newcomer)) {
          adopt(challenger);
        }
      }
    }
    return Behaviors.same();
  }

  private void attach(Route newcomer) {
    if (current == null || newcomer.bootId().equals(current.bootId())) {
      adopt(newcomer);
    } else if (challenger == null) {
      // Either the device restarted and its old link is dead, or its key was copied.
      challenger = newcomer;
      timers.startSingleTimer(ProofOverdue.class, new ProofOverdue(newcomer.link()), PROOF_LIMIT);
      tellHolder(current, new Notice.Probe(current.link()));
    } else if (!newcomer.equals(challenger)) {
      tellHolder(newcomer, new Notice.Duplicate(newcomer.link(), false));
    }
  }

  private void adopt(Route newcomer) {
    if (current != null && !current.equals(newcomer)) {
      tellHolder(current, new Notice.Close(current.link(), "the device connected again"));
    }
    if (newcomer.equals(challenger)) {
      challenger = null;
    }
    current = newcomer;
    tellHolder(newcomer, new Notice.Admit(newcomer.link()));
  }

  private void detach(long link) {
    if (is(challenger, link)) {
      challenger = null;
    } else if (current == null || is(current, link)) {
      current = null;
      if (challenger != null) {
        adopt(challenger);
      }
    }
  }

  private void tellHolder(Route route, Notice notice) {
    board.post(route.gateway(), device, notice);
  }

  private static boolean is(@Nullable Route route, long link) {
    return route != null && route.link() == link;
  }
}
