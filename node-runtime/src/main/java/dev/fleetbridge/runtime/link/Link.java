package dev.fleetbridge.runtime.link;

import dev.fleetbridge.protocol.link.Frame;

/** One end of a connection between a gateway and a device. Neither method blocks. */
public interface Link {
  /** The version of the frames in link.proto. */
  int PROTOCOL_VERSION = 1;

  /** Queues a frame. False means that it was not queued and will never be sent. */
  boolean send(Frame frame);

  /** Ends the link, after giving frames already queued a moment to leave. */
  void close(String reason);

  /** Hears the other end. It must not block. */
  interface Listener {
    void received(Frame frame);

    /** Called once, whichever end closed the link. */
    void closed(String reason);
  }
}
