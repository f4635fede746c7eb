package dev.fleetbridge.gateway.copy;

import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Reply;
import java.util.concurrent.CompletableFuture;

/** One of the two devices of a copy, as one caller reaches it. */
public interface Terminus {
  /**
   * Sends a call that is safe to repeat, under the caller's name, and never blocks.
   *
   * @throws Refusal if the caller may no longer use the device
   */
  CompletableFuture<Reply> send(Call.Builder call);
}
