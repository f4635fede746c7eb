package dev.fleetbridge.device.confinement;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a caller's path to a {@link Place} inside the roots and the call's bounds, or refuses.
 */
final class Locator {
  private final RootSet roots;
  private final boolean respells;
  private final boolean needsBounds;

  Locator(RootSet roots, Disk disk, boolean needsBounds) {
    this.roots = roots;
    this.needsBounds = needsBounds;
    respells = disk == Disk.PORTABLE;
  }

  List<Root> reachable() {
    requireBounds();
    List<Path> workspace = workspace();
    return workspace.isEmpty()
        ? roots.all()
        : Stream.concat(
                workspace.stream(), roots.all().stream().map(Root::path).filter(this::isInBounds))
            .distinct()
            .flatMap(
                path ->
                    Stream.ofNullable(roots.rootOf(path))
                        .map(root -> new Root(path, root.writable())))
            .toList();
  }

  Place recorded(Path path) {
    Root root = roots.rootOf(path);
    if (root == null || !path.equals(path.normalize())) {
      throw outside(path);
    }
    var place = new Place(path, root, path);
    if (!place.isInTrash() && roots.isHidden(path, root)) {
      throw hidden(path);
    }
    if (!place.isInTrash() && !place.isRoot() && !isInBounds(path)) {
      throw outside(path);
    }
    return place;
  }

  Place locate(Path given, boolean followLast) {
    Path reached = Links.resolve(given, followLast, respells, step -> refuseHidden(step, given));
    Root root = roots.rootOf(reached);
    if (root == null || !isInBounds(reached)) {
      throw outside(given);
    }
    if (roots.isHidden(reached, root)) {
      throw hidden(given);
    }
    return new Place(reached, root, given.normalize());
  }

  /** The place that a path names if it holds no link, or null if it needs the full walk. */
  @Nullable Place asSpelt(Path given) {
    Root root = roots.rootOf(given);
    return root == null
            || !isInBounds(given)
            || !given.equals(given.normalize())
            || roots.isHidden(given, root)
        ? null
        : new Place(given, root, given);
  }

  Path absolute(String text) {
    requireBounds();
    Path path = Spelling.parse(text);
    if (roots.configured().isEmpty()) {
      throw outside(path);
    }
    List<Path> workspace = workspace();
    return (workspace.isEmpty() ? roots.configured().getFirst().path() : workspace.getFirst())
        .resolve(path);
  }

  List<Path> workspace() {
    return Bounds.current()
        .folders(
            path -> roots.rootOf(path) != null,
            path ->
                Stream.ofNullable(roots.rootOf(path)).anyMatch(root -> roots.isHidden(path, root)));
  }

  /** A hidden name may not be passed through, unless it is on the way to a root. */
  private void refuseHidden(Path step, Path given) {
    Path folder = step.getParent();
    if (folder != null
        && roots.hides(folder, String.valueOf(step.getFileName()))
        && roots.rootOf(step) != null
        && roots.configured().stream().noneMatch(root -> root.path().startsWith(step))) {
      throw hidden(given);
    }
  }

  /** Otherwise a worker that changed threads would leave its workspace unnoticed. */
  private void requireBounds() {
    if (needsBounds && !Bounds.areInForce()) {
      throw new IllegalStateException("Resolve a caller's path inside Job.within or Job.answerOn.");
    }
  }

  private boolean isInBounds(Path path) {
    List<Path> workspace = workspace();
    return workspace.isEmpty() || workspace.stream().anyMatch(path::startsWith);
  }

  private Refusal outside(Path given) {
    boolean narrowed = !workspace().isEmpty();
    return new Refusal(
        ErrorCode.PATH_DENIED,
        given + " leads outside the " + (narrowed ? "workspace." : "shared folders."),
        roots.configured().isEmpty()
            ? "This device shares none. Its owner can add one to filesystem.roots in device.yaml."
            : (narrowed ? reachable() : roots.configured())
                .stream()
                    .map(root -> root.path().toString())
                    .collect(joining(", ", "Use a path inside ", ".")));
  }

  private static Refusal hidden(Path given) {
    return new Refusal(
        ErrorCode.PATH_DENIED,
        given + " is hidden: it is on the deny list, or is Fleetbridge's own.",
        "If it holds no secret, its owner can list it in filesystem.deny_except in device.yaml.");
  }
}
