package dev.fleetbridge.policy.commands;

import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;

/** The {@code processes} section of device.yaml. */
public record ProcessPolicy(
    @Doc("Offer list_processes.") @Default("false") boolean list,
    @Doc("Offer kill_process.") @Default("false") boolean allowKill) {}
