package dev.fleetbridge.device.files.patch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a diff says about one file.
 *
 * @param oldPath null if the file is created
 * @param newPath null if the file is deleted
 * @param copies whether the old file stays when the paths differ
 * @param executable null if the diff names no new mode
 */
record FileDiff(
    @Nullable String oldPath,
    @Nullable String newPath,
    boolean copies,
    @Nullable Boolean executable,
    List<Hunk> hunks) {}
