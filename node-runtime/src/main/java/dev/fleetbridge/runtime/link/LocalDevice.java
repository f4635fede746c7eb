package dev.fleetbridge.runtime.link;

import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Hello;

/** A device in the same process, as whoever sends it calls sees it. */
public interface LocalDevice {
  Hello hello();

  /** Takes a frame from the gateway. It does not block. */
  void receive(Frame frame);

  void replyOn(Link link);
}
