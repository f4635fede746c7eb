package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Welcome;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;
import org.jspecify.annotations.Nullable;

/**
 * One device, as the cluster sees it: which link reaches it, and which calls it owes an answer.
 * Each call is answered once. After a lost link the device is asked about a change, which is never
 * sent again.
 */
final class DeviceEntity {
  static final EntityTypeKey<Command> TYPE = EntityTypeKey.create(Command.class, "device");

  /** How long changes wait for a lost device to come back and say what became of them. */
  static final Duration RECONNECT_GRACE = Duration.ofSeconds(20);

  /** How long a link has to prove that it lives when a second process claims its identity. */
  static final Duration PROOF_LIMIT = Duration.ofSeconds(3);

  private static final Duration SWEEP = Duration.ofMillis(100);

  sealed interface Command {}

  record Deliver(Delivery delivery) implements Command {}

  record CancelCall(String id) implements Command {}

  record Attach(Connection connection) implements Command {}

  record Received(Connection connection, Frame frame) implements Command {}

  record Detach(Connection connection) implements Command {}

  record Revoked() implements Command {}

  record Sweep() implements Command {}

  /** A newcomer that waits while the current link is asked for a sign of life. */
  private record Challenge(Connection newcomer, String probeId, long untilNanos) {}

  private final String device;
  private final TimerScheduler<Command> timers;
  private final LongSupplier nanos;
  private final Presence presence;
  private final OpenCalls calls;
  private @Nullable Connection current;
  private @Nullable Challenge challenge;
  private String bootId = "";
  private long lostAtNanos;
  private boolean sweepScheduled;

  static Behavior<Command> create(String device, Presence presence, LongSupplier nanos) {
    return Behaviors.withTimers(
        timers -> new DeviceEntity(device, timers, presence, nanos).serving());
  }

  private DeviceEntity(
      String device, TimerScheduler<Command> timers, Presence presence, LongSupplier nanos) {
    this.device = device;
    this.timers = timers;
    this.presence = presence;
    this.nanos = nanos;
    calls = new OpenCalls(device);
  }

  private Behavior<Command> serving() {
    return Behaviors.receive(Command.class)
        .onAnyMessage(this::handle)
        .onSignal(
            PostStop.class,
            _ -> {
              drop("the gateway is stopping");
              calls.abandon(_ -> true, "lost its gateway");
              return Behaviors.same();
            })
        .build();
  }

  private Behavior<Command> handle(Command command) {
    switch (command) {
      case Deliver(Delivery delivery) -> deliver(delivery);
      case CancelCall(String id) -> calls.cancel(id).ifPresent(this::sendIfOnline);
      case Attach(Connection connection) -> attach(connection);
      case Received(Connection connection, Frame frame) -> receive(connection, frame);
      case Detach(Connection connection) -> detach(connection);
      case Revoked() -> calls.abandon(_ -> true, "was revoked");
      case Sweep() -> sweep();
    }
    if (!sweepScheduled && (challenge != null || !calls.isEmpty())) {
      sweepScheduled = true;
      timers.startSingleTimer(new Sweep(), SWEEP);
    }
    return Behaviors.same();
  }

  private void deliver(Delivery delivery) {
    if (current == null) {
      delivery.fail(Presence.offline(device));
    } else if (nanos.getAsLong() - delivery.deadlineNanos() >= 0) {
      delivery.fail(
          new Problem(
              ErrorCode.NOT_RUN,
              "The call waited too long in the gateway, so it was not sent.",
              "Try again."));
    } else {
      calls.send(delivery, current.link());
    }
  }

  private void attach(Connection newcomer) {
    if (current == null || newcomer.bootId().equals(bootId)) {
      adopt(newcomer);
    } else if (challenge != null) {
      newcomer.turnAway(duplicate(), false);
    } else {
      // Either the device restarted and its old link is dead, or its key was copied.
      challenge =
          new Challenge(
              newcomer, Handles.create(device), nanos.getAsLong() + PROOF_LIMIT.toNanos());
      sendIfOnline(OpenCalls.statusQuery(challenge.probeId()));
    }
  }

  private void adopt(Connection newcomer) {
    drop("the device connected again");
    if (!newcomer.bootId().equals(bootId)) {
      calls.abandon(_ -> true, "restarted");
    }
    current = newcomer;
    bootId = newcomer.bootId();
    presence.set(device, true);
    newcomer.link().send(Frame.newBuilder().setWelcome(Welcome.getDefaultInstance()).build());
    calls.askAbout(newcomer.link());
  }

  private void receive(Connection connection, Frame frame) {
    connection.frameHandled();
    if (!connection.equals(current)) {
      return;
    }
    if (challenge != null && frame.getReply().getId().equals(challenge.probeId())) {
      challenge.newcomer().turnAway(duplicate(), true);
      challenge = null;
    }
    if (frame.hasHealth()) {
      presence.report(device, frame.getHealth().getTrouble());
    }
    calls.receive(frame);
  }

  private void detach(Connection connection) {
    if (connection.equals(current)) {
      drop("it ended");
      admitChallenger();
    } else if (challenge != null && connection.equals(challenge.newcomer())) {
      challenge = null;
    }
  }

  private void sweep() {
    sweepScheduled = false;
    long now = nanos.getAsLong();
    if (challenge != null && now - challenge.untilNanos() >= 0) {
      admitChallenger();
    }
    // A device answers every call before its deadline, if only to say that it is still running.
    if (calls.abandon(delivery -> now - delivery.deadlineNanos() >= 0, "went silent")) {
      drop("it left a call unanswered");
    }
    if (current == null && now - lostAtNanos >= RECONNECT_GRACE.toNanos()) {
      calls.abandon(_ -> true, "went offline");
    }
  }

  private void admitChallenger() {
    if (challenge != null) {
      Connection newcomer = challenge.newcomer();
      challenge = null;
      adopt(newcomer);
    }
  }

  private void drop(String reason) {
    // The device in this process has no link that could be dialled again.
    if (current == null || device.equals(Device.LOCAL)) {
      return;
    }
    current.link().close(reason);
    current = null;
    lostAtNanos = nanos.getAsLong();
    presence.set(device, false);
    calls.abandon(delivery -> !delivery.changes(), "lost its link");
  }

  private void sendIfOnline(Frame frame) {
    if (current != null) {
      current.link().send(frame);
    }
  }

  private Problem duplicate() {
    return new Problem(
        ErrorCode.DUPLICATE_DEVICE,
        "Another process is connected as " + device + ".",
        "Stop it first. Each machine needs an invite of its own; if you did not copy this identity, revoke it.");
  }
}
