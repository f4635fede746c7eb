package dev.fleetbridge.device.sandbox;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.inventory.GuardedPaths;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.policy.files.PathRules;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A mount can guard only what exists, and never a link. This finds the protected files and links
 * that were made or redirected while a command ran, and renames them so that nothing runs them.
 */
final class NewProtectedFiles {
  private static final Logger LOG = LoggerFactory.getLogger(NewProtectedFiles.class);
  private static final int MAX_REOPENINGS = 4096;
  private static final int KEPT_NAME_CHARS = 40;
  private static final int MAX_SPARED_ENTRIES = 1000;

  private final Inventory inventory;
  private final Layout layout;
  private final GuardedPaths before;
  private final Map<Path, Link> links = new HashMap<>();
  private final Map<Path, Object> spared = new HashMap<>();

  /** What a link says, and where that leads. */
  private record Link(Path text, Optional<Path> target) {
    static Optional<Link> at(Path path) {
      try {
        return Optional.of(new Link(Files.readSymbolicLink(path), Layouts.realPath(path)));
      } catch (IOException notALink) {
        return Optional.empty();
      }
    }
  }

  NewProtectedFiles(Inventory inventory, Layout layout, GuardedPaths before) {
    this.inventory = inventory;
    this.layout = layout;
    this.before = before;
    layout.readOnly().stream()
        .filter(Files::isSymbolicLink)
        .forEach(path -> Link.at(path).ifPresent(link -> links.put(path, link)));
  }

  /** Those that would be set aside now, each with its version on disk. */
  Map<Path, Object> suspects() {
    var suspects = new HashMap<Path, Object>();
    for (Path path : freshIn(inventory.guarded())) {
      try (Folder folder = Disk.best().open(requireNonNull(path.getParent()))) {
        if (!HarmlessGitFiles.include(folder, String.valueOf(path.getFileName()))) {
          suspects.put(path, versionOf(path));
        }
      } catch (DiskException goneOrClosed) {
        // Setting aside deals with it.
      }
    }
    return suspects;
  }

  /** Leaves these versions alone, since the command did not make them. */
  void spare(Map<Path, Object> versions) {
    spared.putAll(versions);
  }

  /** Tells what it did, a sentence each. */
  void setAside(Consumer<String> tell) {
    for (Path path : freshIn(withClosedFoldersReopened())) {
      if (!spared.containsKey(path) || !versionOf(path).equals(spared.get(path))) {
        change(
            path,
            tell,
            (folder, name) ->
                HarmlessGitFiles.include(folder, name)
                    ? Optional.empty()
                    : Optional.of(rename(folder, name)));
      }
    }
    links.forEach(
        (path, was) -> {
          if (!Link.at(path).equals(Optional.of(was))) {
            change(path, tell, (folder, name) -> restore(folder, name, was));
          }
        });
  }

  private List<Path> freshIn(GuardedPaths now) {
    if (now.equals(before)) {
      return List.of();
    }
    Set<Path> known = protectedIn(before).collect(Collectors.toSet());
    return ReadableFolders.outermost(
        protectedIn(now).filter(path -> !known.contains(path)).toList());
  }

  /** It changes with anything at or below the path. If that cannot be told, it equals no other. */
  private static Object versionOf(Path path) {
    var version = new HashMap<Path, Object>();
    try (Stream<Path> tree = Files.walk(path)) {
      for (Path entry : tree.limit(MAX_SPARED_ENTRIES).toList()) {
        version.put(
            entry, Files.readAttributes(entry, "unix:ino,size,ctime", LinkOption.NOFOLLOW_LINKS));
      }
    } catch (IOException | UncheckedIOException changing) {
      return new Object();
    }
    return version.size() < MAX_SPARED_ENTRIES ? version : new Object();
  }

  private Stream<Path> protectedIn(GuardedPaths guarded) {
    Stream<GuardedPaths.Item> hiddenToo =
        guarded.hidden().stream()
            .filter(
                item ->
                    PathRules.protects(
                        requireNonNull(item.path().getParent()),
                        String.valueOf(item.path().getFileName()),
                        item.kind() == Kind.DIRECTORY));
    return Stream.concat(guarded.runLater().stream(), hiddenToo)
        .map(GuardedPaths.Item::path)
        .filter(layout::isInWritableRoot);
  }

  /** Git runs a hook from a folder that cannot be listed, so closing one must not hide it. */
  private GuardedPaths withClosedFoldersReopened() {
    GuardedPaths now = inventory.guarded();
    var tried = new HashSet<>(before.unreadable());
    for (int round = 0; round < MAX_REOPENINGS; round++) {
      List<Path> closed =
          now.unreadable().stream().filter(layout::isInWritableRoot).filter(tried::add).toList();
      if (closed.isEmpty()) {
        break;
      }
      closed.forEach(this::reopen);
      now = inventory.guarded();
    }
    return now;
  }

  private static Optional<String> restore(Folder folder, String name, Link was)
      throws DiskException {
    Path path = folder.path().resolve(name);
    if (Link.at(path).map(Link::text).equals(Optional.of(was.text()))) {
      boolean redirected = Layouts.realPath(path).isPresent() && PathRules.protects(path, false);
      return redirected ? Optional.of(rename(folder, name)) : Optional.empty();
    }
    String displaced = folder.stat(name) == null ? "" : " " + rename(folder, name);
    folder.createLink(name, was.text().toString());
    return Optional.of(
        "The guarded link " + path + " was changed, and has been put back." + displaced);
  }

  private static String rename(Folder folder, String name) throws DiskException {
    String stem = name.length() <= KEPT_NAME_CHARS ? name : "file";
    String harmless = "unapproved-%s-%08x".formatted(stem, ThreadLocalRandom.current().nextInt());
    folder.rename(name, folder, harmless, false);
    return folder.path().resolve(name)
        + " is protected and appeared without approval, so it was renamed to "
        + harmless
        + ". To keep such a file, call with change_protected=true.";
  }

  private void change(Path path, Consumer<String> tell, Change change) {
    Path parent = requireNonNull(path.getParent());
    if (!Files.isWritable(parent) || !Files.isExecutable(parent)) {
      reopen(parent);
    }
    Optional<String> done;
    try (Folder folder = Disk.best().open(parent)) {
      done = change.apply(folder, String.valueOf(path.getFileName()));
    } catch (DiskException failure) {
      done =
          Optional.of(
                  "The protected "
                      + path
                      + " changed without approval and could not be set aside: "
                      + failure.getMessage())
              .filter(_ -> failure.reason() != DiskException.Reason.MISSING);
    }
    done.ifPresent(
        sentence -> {
          LOG.warn("{}", sentence.replaceAll("\\p{Cntrl}", "?"));
          tell.accept(sentence);
        });
  }

  private void reopen(Path folder) {
    Path above = folder.getParent();
    if (above != null && layout.isInWritableRoot(above) && !Files.exists(folder)) {
      reopen(above);
    }
    if (Layouts.realPath(folder).equals(Optional.of(folder))) {
      var entry = folder.toFile();
      var _ = entry.setReadable(true) && entry.setWritable(true) && entry.setExecutable(true);
    }
  }

  private interface Change {
    Optional<String> apply(Folder folder, String name) throws DiskException;
  }
}
