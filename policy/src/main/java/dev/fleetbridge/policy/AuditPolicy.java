package dev.fleetbridge.policy;

import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;

/** The {@code audit} section of both config files. Audit cannot be turned off. */
public record AuditPolicy(
    @Doc("The log is rotated at this size.") @Default("67108864") @Range(min = 4096)
        long maxFileBytes,
    @Doc("How many rotated logs are kept.") @Default("10") @Range(min = 1, max = 1000)
        int keepFiles,
    @Doc(
            "No record is deleted sooner than this. Calls are refused if that takes ten times keep_files.")
        @Default("24")
        @Range(min = 0)
        int keepHours) {}
