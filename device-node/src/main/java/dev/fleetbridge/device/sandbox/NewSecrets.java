package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.inventory.GuardedPaths;
import dev.fleetbridge.policy.files.PathRules;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The deny-listed files that appear while a command runs, which no mount hides from it. Its own do
 * no harm, so this looks for those that it wrote too little to have made.
 */
final class NewSecrets {
  private static final int MAX_FILES_IN_FOLDER = 100;
  private static final Set<String> DISKS = Set.of("ext4", "xfs", "btrfs", "f2fs");

  private final GuardedPaths before;
  private Map<Path, Long> sizes = Map.of();

  /** Content that was not there at the last look. */
  record Growth(Path file, long bytes, boolean isNew) {
    boolean exceedsWork(Activity earlier, Activity now) {
      return now.written() - earlier.written() < bytes
          || (isNew && now.stored() == earlier.stored() && liesOnDisk());
    }

    private boolean liesOnDisk() {
      try {
        return DISKS.contains(Files.getFileStore(file).type());
      } catch (IOException gone) {
        return false;
      }
    }
  }

  NewSecrets(GuardedPaths before) {
    this.before = before;
  }

  List<Growth> look(GuardedPaths now) {
    var fresh = new HashSet<>(now.hidden());
    before.hidden().forEach(fresh::remove);
    Map<Path, Long> earlier = sizes;
    sizes = new HashMap<>();
    fresh.stream()
        .map(GuardedPaths.Item::path)
        .filter(path -> !path.endsWith(PathRules.TRASH))
        .filter(path -> !String.valueOf(path.getFileName()).startsWith(PathRules.TEMPORARY))
        .forEach(this::measure);
    var grown = new ArrayList<Growth>();
    sizes.forEach(
        (file, size) -> {
          long was = earlier.getOrDefault(file, 0L);
          if (size > was) {
            grown.add(new Growth(file, size - was, was == 0));
          }
        });
    return grown;
  }

  private void measure(Path hidden) {
    try (Stream<Path> files = Files.find(hidden, 3, (_, entry) -> entry.isRegularFile())) {
      files.limit(MAX_FILES_IN_FOLDER).forEach(file -> sizes.put(file, file.toFile().length()));
    } catch (IOException | UncheckedIOException gone) {
      // Then there is nothing to read.
    }
  }
}
