package dev.fleetbridge.policy.search;

import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;

/** The {@code search} section of device.yaml. */
public record SearchPolicy(
    @Doc("The most memory for the content index, in MB. 0 turns it off.")
        @Default("512")
        @Range(min = 0, max = 65_536)
        int indexMegabytes,
    @Doc("The most files and folders kept in memory. Folders beyond it are read at each use.")
        @Default("1000000")
        @Range(min = 0)
        int maxKnownEntries,
    @Doc("A file on which a search makes no progress for this long is skipped.")
        @Default("3000")
        @Range(min = 200, max = 300_000)
        int stallMs) {}
