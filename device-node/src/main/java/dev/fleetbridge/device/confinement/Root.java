package dev.fleetbridge.device.confinement;

import java.nio.file.Path;

/** A shared folder, by its real path. */
public record Root(Path path, boolean writable) {}
