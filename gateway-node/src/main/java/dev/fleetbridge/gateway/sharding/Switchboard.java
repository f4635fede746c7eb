package dev.fleetbridge.gateway.sharding;

import java.time.Duration;

/** How entities, links and open calls reach one another, on this gateway or another, and time. */
interface Switchboard {
  String self();

  boolean isReachable(String gateway);

  /** A notice to this gateway is handled on the calling thread, so hold no lock. */
  boolean post(String gateway, String device, Notice notice);

  /** Goes through sharding, which drops messages while a shard moves. Senders repeat themselves. */
  void tell(String device, DeviceEntity.Command command);

  long nanos();

  void after(Duration delay, Runnable task);
}
