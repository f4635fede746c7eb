package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;

/** One way of enforcing a {@link Layout}. */
interface Backend {
  String name();

  /** Refuses with SANDBOX_UNAVAILABLE unless it can keep every promise for this layout. */
  void check(Layout layout);

  Confined start(Program program, Layout layout) throws IOException;

  default void close() {}

  static Refusal unavailable(String reason, String remedy) {
    return new Refusal(
        ErrorCode.SANDBOX_UNAVAILABLE,
        "Commands cannot be sandboxed here, so none runs: " + reason,
        remedy
            + " Or set `commands.sandbox: off` in device.yaml, which lets commands do all that this OS user can.");
  }
}
