package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.protocol.link.Frame;
import org.jspecify.annotations.Nullable;

/**
 * What a gateway is told about a device, by another gateway or by itself. Between gateways any of
 * these can be lost, and none is ever delivered twice.
 */
public sealed interface Notice {
  /** From the entity: how its device is reached, if at all. */
  record Located(@Nullable Route route) implements Notice {}

  /** From the entity: this link is now the device's. */
  record Admit(long link) implements Notice {}

  /** From the entity: another process is connected as this device. */
  record Duplicate(long link, boolean permanent) implements Notice {}

  /** From the entity: have this link prove that it lives. */
  record Probe(long link) implements Notice {}

  record Close(long link, String reason) implements Notice {}

  /** To the holder of a link: a call, a cancel or a status query for the device. */
  record Forward(long link, String origin, Frame frame) implements Notice {}

  /** From the holder of a link: a reply, or progress. */
  record Answered(Frame frame) implements Notice {}

  /** From the holder of a link: no answer to this call will come over it. */
  record Lost(long link, String callId, Loss loss) implements Notice {}

  /** Why no answer will come. */
  enum Loss {
    /** The link was gone, so the frame was never written. */
    NOT_SENT,
    /** There was no room for the frame, so it was never written. */
    FULL,
    LINK_ENDED,
    /** The link was ended on purpose, and the device is dialling another gateway. */
    MOVED,
    REVOKED
  }
}
