package dev.fleetbridge.policy.commands;

import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;

/** The {@code commands} section of device.yaml. */
public record CommandPolicy(
    @Doc("allowlist runs listed programs without a shell; unrestricted gives a shell.")
        @Default("disabled")
        Mode mode,
    @Doc("Confine commands to the roots. Off lets them do all that this OS user can.")
        @Default("on")
        boolean sandbox) {

  /** Which commands may run. */
  public enum Mode {
    DISABLED,
    ALLOWLIST,
    UNRESTRICTED
  }
}
