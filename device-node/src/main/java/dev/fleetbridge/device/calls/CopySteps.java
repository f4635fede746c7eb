package dev.fleetbridge.device.calls;

import dev.fleetbridge.protocol.link.CopyStep;
import dev.fleetbridge.protocol.link.Piece;
import java.util.concurrent.CompletableFuture;

/** Takes the steps of copies that audited calls have opened. Each step is safe to repeat. */
public interface CopySteps {
  /** It does not block. A fetch gives its piece, and any other step an empty one. */
  CompletableFuture<Piece> take(String caller, CopyStep step);
}
