package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.gateway.sharding.Notice.Loss;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Cancel;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.StatusQuery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The calls to one device that were made on this gateway and are not answered yet. They stay here,
 * beside their callers, so each is answered by its deadline whatever is lost elsewhere. A call is
 * written to a link at most once. After that the device is only ever asked what became of it.
 */
final class OpenCalls {
  static final int MAX = 1024;

  /** How long a sent call waits for a lost device to come back and say what became of it. */
  static final Duration RECONNECT_GRACE = Duration.ofSeconds(20);

  /** How long a call waits for its entity, which is longer than a failover takes. */
  static final Duration ROUTE_LIMIT = Duration.ofSeconds(30);

  static final Duration SWEEP = Duration.ofMillis(100);
  private static final Duration LOCATE_AGAIN = Duration.ofMillis(400);

  private static final class Open {
    final Delivery delivery;

    /** The link that it, or the last question about it, was given to. Null until it is sent. */
    @Nullable Route route;

    boolean everAdrift;
    boolean cancelled;
    long unroutedSince;

    Open(Delivery delivery, long now) {
      this.delivery = delivery;
      unroutedSince = now;
    }
  }

  private final String device;
  private final Switchboard board;
  private final Presence presence;
  private final Map<String, Open> byId = new HashMap<>();

  /** Those that need a route: to be sent, or to be asked about. */
  private final Set<Open> unrouted = new LinkedHashSet<>();

  /** What the change in hand leads to. It runs outside the lock, because it can come back in. */
  private List<Runnable> effects = new ArrayList<>();

  private boolean locating;
  private long locatingSince;
  private boolean sweepScheduled;

  OpenCalls(String device, Switchboard board, Presence presence) {
    this.device = device;
    this.board = board;
    this.presence = presence;
  }

  synchronized boolean isEmpty() {
    return byId.isEmpty();
  }

  void add(Delivery delivery) {
    change(
        () -> {
          if (byId.size() >= MAX) {
            effects.add(() -> delivery.fail(Delivery.busy(device)));
            return;
          }
          var open = new Open(delivery, board.nanos());
          byId.put(delivery.id(), open);
          unrouted.add(open);
          locate();
          scheduleSweep();
        });
  }

  void located(@Nullable Route route) {
    change(
        () -> {
          locating = false;
          for (Open open : List.copyOf(unrouted)) {
            if (route != null && board.isReachable(route.gateway())) {
              send(open, route);
            } else if (open.route == null && !presence.isOnline(device)) {
              fail(open, Presence.offline(device));
            }
          }
        });
  }

  void answered(Frame frame) {
    change(
        () -> {
          Open open =
              byId.get(frame.hasReply() ? frame.getReply().getId() : frame.getProgress().getId());
          if (open == null) {
            return;
          }
          if (frame.hasReply()) {
            forget(open);
            effects.add(() -> open.delivery.reply().complete(frame.getReply()));
          } else {
            effects.add(() -> open.delivery.audience().hear(frame.getProgress()));
          }
        });
  }

  void lost(long link, String callId, Loss loss) {
    change(
        () -> {
          Open open = byId.get(callId);
          if (open == null || open.route == null || open.route.link() != link) {
            return;
          }
          switch (loss) {
            case NOT_SENT, FULL -> bounced(open, loss);
            case LINK_ENDED -> cutOff(open, "lost its link");
            case MOVED -> setAdrift(open);
            case REVOKED -> abandon(open, "was revoked");
          }
        });
  }

  void cancel(String id) {
    change(
        () -> {
          Open open = byId.get(id);
          if (open == null || open.cancelled) {
            return;
          }
          open.cancelled = true;
          if (open.route == null) {
            fail(open, Delivery.cancelledUnsent());
          } else {
            forward(open, open.route, cancelFrame(id));
          }
        });
  }

  void abandonAll(String because) {
    change(() -> List.copyOf(byId.values()).forEach(open -> abandon(open, because)));
  }

  private void send(Open open, Route route) {
    Route earlier = open.route;
    long now = board.nanos();
    if (earlier == null && now - open.delivery.deadlineNanos() >= 0) {
      fail(open, Delivery.notSent("It waited too long in the gateway"));
    } else if (earlier != null && !earlier.bootId().equals(route.bootId())) {
      abandon(open, "restarted");
    } else {
      unrouted.remove(open);
      open.route = route;
      if (open.cancelled) {
        forward(open, route, cancelFrame(open.delivery.id()));
      }
      forward(
          open, route, earlier == null ? callFrame(open, now) : statusQuery(open.delivery.id()));
    }
  }

  private void forward(Open open, Route route, Frame frame) {
    var notice = new Notice.Forward(route.link(), board.self(), frame);
    effects.add(
        () -> {
          if (!board.post(route.gateway(), device, notice)) {
            lost(route.link(), open.delivery.id(), Loss.FULL);
          }
        });
  }

  /** The holder never wrote the frame. Only if that was the call itself may it go elsewhere. */
  private void bounced(Open open, Loss loss) {
    if (open.everAdrift) {
      unrouted.add(open);
    } else if (loss == Loss.FULL) {
      fail(open, Delivery.busy(device));
    } else if (open.cancelled) {
      fail(open, Delivery.cancelledUnsent());
    } else {
      open.route = null;
      unrouted.add(open);
    }
  }

  private void cutOff(Open open, String because) {
    if (open.delivery.changes()) {
      setAdrift(open);
    } else {
      abandon(open, because);
    }
  }

  private void setAdrift(Open open) {
    open.everAdrift = true;
    if (unrouted.add(open)) {
      open.unroutedSince = board.nanos();
    }
    locate();
  }

  private void locate() {
    long now = board.nanos();
    if (!locating || now - locatingSince >= LOCATE_AGAIN.toNanos()) {
      locating = true;
      locatingSince = now;
      effects.add(() -> board.tell(device, new DeviceEntity.Locate(board.self())));
    }
  }

  private void scheduleSweep() {
    if (!sweepScheduled && !byId.isEmpty()) {
      sweepScheduled = true;
      effects.add(() -> board.after(SWEEP, () -> change(this::sweep)));
    }
  }

  private void sweep() {
    sweepScheduled = false;
    long now = board.nanos();
    List.copyOf(byId.values()).forEach(open -> review(open, now));
    if (!unrouted.isEmpty()) {
      locate();
    }
    scheduleSweep();
  }

  private void review(Open open, long now) {
    boolean due = now - open.delivery.deadlineNanos() >= 0;
    Route route = open.route;
    if (route == null) {
      if (due || now - open.unroutedSince >= ROUTE_LIMIT.toNanos()) {
        fail(open, Delivery.notSent("No way to " + device + " was found in time"));
      }
    } else if (unrouted.contains(open)) {
      if (due || now - open.unroutedSince >= RECONNECT_GRACE.toNanos()) {
        abandon(open, "went offline");
      }
    } else if (due) {
      // A device answers every call before its deadline, if only to say that it is still running.
      abandon(open, "went silent");
      var close = new Notice.Close(route.link(), "it left a call unanswered");
      effects.add(() -> board.post(route.gateway(), device, close));
    } else if (!board.isReachable(route.gateway())) {
      cutOff(open, "lost its gateway");
    }
  }

  private void abandon(Open open, String because) {
    fail(
        open,
        open.route == null
            ? Delivery.notSent(device + " " + because)
            : open.delivery.unanswered(device, because));
  }

  private void fail(Open open, Problem problem) {
    forget(open);
    effects.add(() -> open.delivery.fail(problem));
  }

  private void forget(Open open) {
    byId.remove(open.delivery.id());
    unrouted.remove(open);
  }

  private void change(Runnable update) {
    List<Runnable> due;
    synchronized (this) {
      update.run();
      due = effects;
      effects = new ArrayList<>();
    }
    due.forEach(Runnable::run);
  }

  /** The time that a call waited here is taken from the time that the device has for it. */
  private static Frame callFrame(Open open, long now) {
    Call call = open.delivery.call();
    long waited = TimeUnit.NANOSECONDS.toMillis(now - open.unroutedSince);
    return Frame.newBuilder()
        .setCall(
            waited == 0
                ? call
                : call.toBuilder()
                    .setReplyWithinMillis((int) Math.max(0, call.getReplyWithinMillis() - waited))
                    .build())
        .build();
  }

  static Frame statusQuery(String id) {
    return Frame.newBuilder().setStatusQuery(StatusQuery.newBuilder().setId(id)).build();
  }

  private static Frame cancelFrame(String id) {
    return Frame.newBuilder().setCancel(Cancel.newBuilder().setId(id)).build();
  }
}
