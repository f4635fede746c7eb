package dev.fleetbridge.runtime.link;

import dev.fleetbridge.protocol.link.Frame;
import java.time.Duration;
import java.util.function.Consumer;

/** One end of a connection between a gateway and a device. Neither method blocks. */
public interface Link {
  /** The version of the frames in link.proto. */
  int PROTOCOL_VERSION = 1;

  /** How often a device reports on its workers. */
  Duration HEALTH_EVERY = Duration.ofSeconds(5);

  /** Queues a frame. False means that it was not queued and will never be sent. */
  boolean send(Frame frame);

  /** Ends the link, after giving frames already queued a moment to leave. */
  void close(String reason);

  /** A link within one process, which hands each frame straight to the other side. */
  static Link inProcess(Consumer<Frame> otherSide) {
    return new Link() {
      @Override
      public boolean send(Frame frame) {
        otherSide.accept(frame);
        return true;
      }

      @Override
      public void close(String reason) {}
    };
  }
}
