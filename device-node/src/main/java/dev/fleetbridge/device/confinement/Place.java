package dev.fleetbridge.device.confinement;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.nio.file.Path;

/**
 * A visible path inside a root. Nothing need exist there.
 *
 * @param path the real path, which held no link when it was resolved
 * @param root the innermost root around it
 * @param given the caller's path made absolute, before links were followed
 */
public record Place(Path path, Root root, Path given) {

  public boolean isRoot() {
    return path.equals(root.path());
  }

  /** The last name of the path. */
  public String name() {
    return String.valueOf(path.getFileName());
  }

  /** The folder that holds it. A root has none. */
  public Place parent() {
    if (isRoot()) {
      throw new Refusal(
          ErrorCode.PATH_DENIED,
          path + " is a root, which cannot be replaced, moved or deleted.",
          "Name something inside it.");
    }
    Path parent = requireNonNull(path.getParent());
    return new Place(parent, root, parent);
  }

  /** Whether it is its root's trash, or lies in it. No caller's path leads there. */
  public boolean isInTrash() {
    return !isRoot() && path.getName(root.path().getNameCount()).toString().equals(PathRules.TRASH);
  }

  /** Whether it runs later, by the name given or the name reached. */
  public boolean isProtected(boolean isFolder) {
    return PathRules.protects(path, isFolder) || PathRules.protects(given, isFolder);
  }

  /** The path from its root, or {@code .} for the root itself. */
  String relative() {
    return isRoot()
        ? "."
        : path.subpath(root.path().getNameCount(), path.getNameCount()).toString();
  }
}
