package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.inventory.GuardedPaths;
import dev.fleetbridge.device.inventory.Inventory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Mounts are made when a command starts. This notices what has changed in the roots since, so that
 * the command does not go on beside a file that they miss. One thread at a time.
 */
final class Vigil {
  private final Inventory inventory;
  private final Layout layout;
  private final Map<Path, Object> hidden;
  private final Map<Path, Object> readOnly;
  private final NewSecrets newSecrets;
  private final @Nullable NewProtectedFiles newFiles;
  private final boolean seesAllProcesses;
  private Activity earlier = Activity.AT_START;

  /**
   * Takes stock, just before the command starts.
   *
   * @param seesAllProcesses whether no process can leave the command's tree
   */
  Vigil(
      Inventory inventory,
      Layout layout,
      GuardedPaths before,
      Grants grants,
      boolean seesAllProcesses) {
    this.inventory = inventory;
    this.layout = layout;
    this.seesAllProcesses = seesAllProcesses;
    hidden = identitiesOf(layout.hidden());
    readOnly = identitiesOf(layout.readOnly());
    newSecrets = new NewSecrets(before);
    newFiles = grants.protectedFiles() ? null : new NewProtectedFiles(inventory, layout, before);
  }

  boolean guardsProtectedFiles() {
    return newFiles != null;
  }

  /**
   * Why the command must end now, if it must.
   *
   * @param othersWorked whether another command may have made files since the last look
   */
  Optional<String> reasonToEnd(long pid, BooleanSupplier othersWorked) {
    // The counts enclose both looks at the roots, so that nothing the command did falls outside.
    Activity since = earlier;
    earlier = Activity.of(pid).orElse(since);
    List<NewSecrets.Growth> grown =
        newSecrets.look(inventory.guarded()).stream()
            .filter(growth -> layout.isInRoot(growth.file()))
            .toList();
    Map<Path, Object> appeared = newFiles == null ? Map.of() : newFiles.suspects();
    Activity now = grown.isEmpty() && appeared.isEmpty() ? null : Activity.of(pid).orElse(null);
    if (now == null) {
      return lostMount();
    }
    if (newFiles != null && !appeared.isEmpty() && seesAllProcesses && now.sleptSince(since)) {
      newFiles.spare(appeared);
      return Optional.of(
          "the protected "
              + Collections.min(appeared.keySet())
              + " was made from outside, and the sandbox cannot guard it");
    }
    return grown.stream()
        .filter(growth -> !othersWorked.getAsBoolean() && growth.exceedsWork(since, now))
        .map(
            growth ->
                "the hidden "
                    + growth.file()
                    + " was made from outside, and the sandbox cannot cover it")
        .findFirst()
        .or(this::lostMount);
  }

  void setAsideNewFiles(Consumer<String> tell) {
    if (newFiles != null) {
      newFiles.setAside(tell);
    }
  }

  /** The command itself cannot replace or remove a mount point. */
  private Optional<String> lostMount() {
    Map<Path, Object> hiddenNow = identitiesOf(hidden.keySet());
    Map<Path, Object> readOnlyNow = identitiesOf(readOnly.keySet());
    return Stream.concat(
            hiddenNow.keySet().stream()
                .filter(path -> !Objects.equals(hiddenNow.get(path), hidden.get(path)))
                .map(
                    path -> "the hidden " + path + " was replaced from outside, which uncovers it"),
            readOnly.keySet().stream()
                .filter(path -> !Objects.equals(readOnlyNow.get(path), readOnly.get(path)))
                .map(
                    path ->
                        "the protected "
                            + path
                            + " was replaced or removed from outside, which lifts its guard"))
        .findFirst();
  }

  private static Map<Path, Object> identitiesOf(Collection<Path> paths) {
    var identities = new HashMap<Path, Object>();
    for (Path path : paths) {
      try {
        var file = Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (!file.isSymbolicLink()) {
          // A new file may get the inode of the one that it replaces.
          identities.put(path, Arrays.asList(file.fileKey(), file.creationTime()));
        }
      } catch (IOException gone) {
        // Then there is nothing to see.
      }
    }
    return identities;
  }
}
