package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Cancel;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.StatusQuery;
import dev.fleetbridge.runtime.link.Link;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The calls that one device has been sent and has not answered. None is ever sent twice. */
final class OpenCalls {
  static final int MAX = 1024;

  private final String device;
  private final Map<String, Delivery> byId = new LinkedHashMap<>();
  private final Set<String> cancelled = new HashSet<>();

  OpenCalls(String device) {
    this.device = device;
  }

  boolean isEmpty() {
    return byId.isEmpty();
  }

  void send(Delivery delivery, Link link) {
    if (byId.size() < MAX && link.send(Frame.newBuilder().setCall(delivery.call()).build())) {
      byId.put(delivery.id(), delivery);
    } else {
      delivery.fail(
          new Problem(
              ErrorCode.BUSY,
              device + " cannot take another call just now, so nothing ran.",
              "Wait for an earlier call to finish, then try again."));
    }
  }

  /** A device can only answer what it was asked. Anything else is dropped. */
  void receive(Frame frame) {
    if (frame.hasReply()) {
      Delivery delivery = byId.remove(frame.getReply().getId());
      if (delivery != null) {
        cancelled.remove(delivery.id());
        delivery.reply().complete(frame.getReply());
      }
    } else if (frame.hasProgress()) {
      Delivery delivery = byId.get(frame.getProgress().getId());
      if (delivery != null) {
        delivery.progress().accept(frame.getProgress().getMessage());
      }
    }
  }

  /** Notes the cancellation, so that it can be sent again if the link is or goes down. */
  Optional<Frame> cancel(String id) {
    return byId.containsKey(id) && cancelled.add(id)
        ? Optional.of(cancelFrame(id))
        : Optional.empty();
  }

  /** After a reconnect, asks what became of each call. */
  void askAbout(Link link) {
    cancelled.forEach(id -> link.send(cancelFrame(id)));
    byId.keySet().forEach(id -> link.send(statusQuery(id)));
  }

  /** Gives up on the calls that pass the test. True if there were any. */
  boolean abandon(Predicate<Delivery> test, String because) {
    List<Delivery> lost = byId.values().stream().filter(test).toList();
    for (Delivery delivery : lost) {
      byId.remove(delivery.id());
      cancelled.remove(delivery.id());
      delivery.fail(delivery.changes() ? outcomeUnknown(delivery, because) : unanswered(because));
    }
    return !lost.isEmpty();
  }

  static Frame statusQuery(String id) {
    return Frame.newBuilder().setStatusQuery(StatusQuery.newBuilder().setId(id)).build();
  }

  private static Frame cancelFrame(String id) {
    return Frame.newBuilder().setCancel(Cancel.newBuilder().setId(id)).build();
  }

  private Problem outcomeUnknown(Delivery delivery, String because) {
    return new Problem(
        ErrorCode.OUTCOME_UNKNOWN,
        "%s %s before it answered. The call may have run.".formatted(device, because),
        "Do not simply repeat it. When the device is back, call get_call_result with call_id %s, or check whether it took effect."
            .formatted(delivery.id()));
  }

  private Problem unanswered(String because) {
    return new Problem(
        ErrorCode.DEVICE_OFFLINE,
        "%s %s before it answered.".formatted(device, because),
        "The call changes nothing, so try it again in a moment.");
  }
}
