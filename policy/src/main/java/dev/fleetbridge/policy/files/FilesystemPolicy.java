package dev.fleetbridge.policy.files;

import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import java.util.List;

/** The {@code filesystem} section of device.yaml. */
public record FilesystemPolicy(
    @Doc("Folders that tools may read. A relative path in a call starts at the first.")
        @Default("[]")
        List<String> roots,
    @Doc("Folders that tools may also change.") @Default("[]") List<String> writableRoots) {}
