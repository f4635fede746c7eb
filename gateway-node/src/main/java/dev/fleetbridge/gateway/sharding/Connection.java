package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.runtime.link.Frames;
import dev.fleetbridge.runtime.link.Link;
import java.util.concurrent.atomic.AtomicInteger;

/** One link to one process of a device. Two connections are equal only if they are the same. */
public final class Connection {
  /** Honest devices send a few frames a call, and their open calls are capped. */
  private static final int MAX_UNHANDLED_FRAMES = 16 * OpenCalls.MAX;

  private final Link link;
  private final String bootId;
  private final AtomicInteger unhandledFrames = new AtomicInteger();

  public Connection(Link link, String bootId) {
    this.link = link;
    this.bootId = bootId;
  }

  public Link link() {
    return link;
  }

  String bootId() {
    return bootId;
  }

  public void turnAway(Problem problem, boolean permanent) {
    link.send(Frames.goodbye(problem, permanent));
    link.close(problem.message());
  }

  /** Bounds what one device can put in its entity's mailbox. */
  boolean admitFrame() {
    if (unhandledFrames.incrementAndGet() <= MAX_UNHANDLED_FRAMES) {
      return true;
    }
    frameHandled();
    link.close("it sent frames faster than they could be handled");
    return false;
  }

  void frameHandled() {
    unhandledFrames.decrementAndGet();
  }
}
