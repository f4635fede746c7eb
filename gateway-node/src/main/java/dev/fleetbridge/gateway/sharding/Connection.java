package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Welcome;
import dev.fleetbridge.runtime.link.Link;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One link that this gateway holds to one process of a device, and who waits for what on it. */
public final class Connection {
  private static final int MAX_PROGRESS_PER_SECOND = 500;

  /** A link only ever goes forward through these. */
  private enum Phase {
    PENDING,
    SERVING,
    /** It takes no new call, because its gateway is stopping. */
    CLOSING,
    ENDED
  }

  final String device;
  final Route route;
  final Link link;

  /** The device in this process has no link that could be dialled again. */
  final boolean hosted;

  private final Map<String, String> originsByCall = new HashMap<>();
  private Phase phase = Phase.PENDING;
  private String probeId = "";
  private long progressSecond;
  private int progressCount;

  Connection(String device, Route route, Link link, boolean hosted) {
    this.device = device;
    this.route = route;
    this.link = link;
    this.hosted = hosted;
  }

  public synchronized boolean isServing() {
    return phase == Phase.SERVING;
  }

  synchronized boolean isPending() {
    return phase == Phase.PENDING;
  }

  /** Welcomes the device, once. The Welcome is queued before any call can be. */
  synchronized void admit(Presence presence) {
    if (phase == Phase.PENDING) {
      phase = Phase.SERVING;
      presence.arrived(device, route);
      link.send(Frame.newBuilder().setWelcome(Welcome.getDefaultInstance()).build());
    }
  }

  /** Notes who waits for a call's answer. False if the link takes no more. */
  synchronized boolean expect(String callId, String origin) {
    if (phase == Phase.SERVING) {
      originsByCall.put(callId, origin);
    }
    return phase == Phase.SERVING;
  }

  /** Who waited for this reply. A device can only answer what it was asked. */
  synchronized @Nullable String settle(String callId) {
    return originsByCall.remove(callId);
  }

  /** Who gets this progress, if anybody. */
  synchronized @Nullable String watcherOf(String callId, long nanos) {
    return mayNotify(nanos) ? originsByCall.get(callId) : null;
  }

  /** False while the device sends so many notices that it would crowd out others. */
  synchronized boolean mayNotify(long nanos) {
    long second = TimeUnit.NANOSECONDS.toSeconds(nanos);
    progressCount = second == progressSecond ? progressCount + 1 : 1;
    progressSecond = second;
    return progressCount <= MAX_PROGRESS_PER_SECOND;
  }

  synchronized String newProbe() {
    probeId = Handles.create(device);
    return probeId;
  }

  synchronized boolean isProbe(String id) {
    return !id.isEmpty() && id.equals(probeId);
  }

  synchronized void stopTakingCalls() {
    if (phase != Phase.ENDED) {
      phase = Phase.CLOSING;
    }
  }

  synchronized boolean isQuiet() {
    return originsByCall.isEmpty();
  }

  /** Returns who was still waiting, by call. */
  synchronized Map<String, String> end() {
    phase = Phase.ENDED;
    Map<String, String> waiting = Map.copyOf(originsByCall);
    originsByCall.clear();
    return waiting;
  }
}
