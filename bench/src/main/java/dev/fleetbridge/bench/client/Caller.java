package dev.fleetbridge.bench.client;

import java.io.IOException;

/** A way to make one call at a time. */
@FunctionalInterface
public interface Caller {
  /** Returns only a reply that passed the call's check. */
  Reply call(Call call) throws IOException, InterruptedException;
}
