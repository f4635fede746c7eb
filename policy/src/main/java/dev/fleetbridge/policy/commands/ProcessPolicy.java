package dev.fleetbridge.policy.commands;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import org.jspecify.annotations.Nullable;

/** The {@code processes} section of device.yaml. */
public record ProcessPolicy(
    @Doc("Offer list_processes. Default: whenever commands are enabled.") @Nullable Boolean list,
    @Doc("Offer kill_process.") @Default("false") boolean allowKill) {

  public boolean offersList(CommandPolicy commands) {
    return requireNonNullElse(list, commands.mode() != CommandPolicy.Mode.DISABLED);
  }
}
