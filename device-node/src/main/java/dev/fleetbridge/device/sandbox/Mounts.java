package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import dev.fleetbridge.device.sandbox.spawn.PosixSpawn;
import dev.fleetbridge.policy.files.PathRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A layout as bubblewrap's mount arguments. Sources are handed over as descriptors, so a command
 * that is running already cannot swap one for a link while the next is being set up.
 */
final class Mounts {
  static final Path HOME = Path.of("/run/sandbox/home");
  static final Path TEMP = Path.of("/tmp");

  private static final Path PROC = Path.of("/proc");
  private static final Path TOP = Path.of("/");

  private final Layout layout;
  private final PosixSpawn spawn;

  /** Sorted, so that a folder is mounted before anything inside it. */
  private final SortedMap<Path, List<String>> mounts = new TreeMap<>();

  private final Set<Path> sealed = new TreeSet<>();

  private Mounts(Layout layout, PosixSpawn spawn) {
    this.layout = layout;
    this.spawn = spawn;
  }

  static List<String> argumentsFor(Layout layout, PosixSpawn spawn) throws IOException {
    var plan = new Mounts(layout, spawn);
    plan.share();
    plan.guard();
    var words = new ArrayList<String>();
    plan.mounts.forEach(
        (path, options) -> {
          words.addAll(options);
          words.add(path.toString());
        });
    plan.sealed.forEach(path -> words.addAll(List.of("--remount-ro", path.toString())));
    return words;
  }

  private void share() throws IOException {
    mounts.put(TEMP, List.of("--tmpfs"));
    layout.links().forEach((name, real) -> mounts.put(name, List.of("--symlink", real.toString())));
    layout.readable().stream()
        .filter(Files::exists)
        .forEach(path -> mounts.put(path, List.of("--ro-bind", path.toString())));
    for (Root root : layout.roots()) {
      bind(root.path(), root.path(), root.writable());
    }
    if (mounts.containsKey(TOP) || mounts.containsKey(Path.of("/run"))) {
      mounts.put(Path.of("/run"), List.of("--tmpfs"));
    }
    if (!mounts.containsKey(TOP)) {
      sealed.add(TOP);
    }
    mounts.put(PROC, List.of("--proc"));
    // Root needs no capability to write the kernel's settings there.
    sealed.add(PROC);
    mounts.put(Path.of("/dev"), List.of("--dev"));
    bind(layout.home(), HOME, true);
  }

  private void guard() throws IOException {
    for (Path path : layout.readOnly()) {
      if (!Files.isSymbolicLink(path) && !Files.notExists(path)) {
        bind(path, path, false);
      }
    }
    for (Path path : layout.hidden()) {
      if (Files.isDirectory(path)) {
        mounts.put(path, List.of("--perms", permissionsOfMask(path), "--tmpfs"));
        sealed.add(path);
      } else if (isPlainFileInRoot(path)) {
        // The broker refuses to open it, and git still finds a tracked one unchanged.
        bind(path, path, false);
      } else if (!Files.notExists(path)) {
        // Devices are off on this mount, so opening it fails. An empty file could be committed.
        mounts.put(path, List.of("--ro-bind", "/dev/null"));
      }
    }
  }

  /** The kernel opens a program without asking the broker. */
  private boolean isPlainFileInRoot(Path path) {
    return layout.isInRoot(path)
        && Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
        && !Files.isExecutable(path);
  }

  private String permissionsOfMask(Path folder) {
    if (folder.endsWith(PathRules.TRASH)) {
      return "0555"; // It looks empty, so find, grep and git pass it without an error.
    }
    return layout.roots().stream().anyMatch(root -> root.path().startsWith(folder))
        ? "0111"
        : "0000";
  }

  private void bind(Path source, Path target, boolean writable) throws IOException {
    mounts.put(
        target,
        List.of(
            writable ? "--bind-fd" : "--ro-bind-fd", spawn.handOver(Descriptor.naming(source))));
  }
}
