package dev.fleetbridge.device.confinement;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How far one call may reach: all of the roots, or only where they overlap its workspace. It is in
 * force on whichever thread works on the call, so {@link Roots} confines every tool by it and no
 * tool knows of workspaces.
 */
public final class Bounds {
  /** For a call that has no workspace. */
  public static final Bounds NONE = new Bounds(List.of());

  private static final ScopedValue<Bounds> IN_FORCE = ScopedValue.newInstance();

  private final List<String> given;
  private volatile @Nullable List<Path> folders;

  private Bounds(List<String> given) {
    this.given = given;
  }

  /** The workspace's folder comes first, then its extra roots. */
  public static Bounds of(List<String> folders) {
    return folders.isEmpty() ? NONE : new Bounds(folders);
  }

  public <T, X extends Throwable> T apply(ScopedValue.CallableOp<T, X> work) throws X {
    return ScopedValue.where(IN_FORCE, this).call(work);
  }

  static boolean areInForce() {
    return IN_FORCE.isBound();
  }

  static Bounds current() {
    return IN_FORCE.orElse(NONE);
  }

  /** The real paths of its folders, found once for the call. Empty without a workspace. */
  List<Path> folders(Predicate<Path> isShared, Predicate<Path> isHidden) {
    if (given.isEmpty()) {
      return List.of();
    }
    List<Path> known = folders;
    if (known == null) {
      known = find(isShared, isHidden);
      folders = known;
    }
    return known;
  }

  /** An extra root that is unplugged does not stop the workspace. */
  private List<Path> find(Predicate<Path> isShared, Predicate<Path> isHidden) {
    List<Path> all = given.stream().map(text -> real(text, isShared)).toList();
    Predicate<Path> usable =
        folder -> !isHidden.test(folder) && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS);
    if (!isShared.test(all.getFirst()) || !usable.test(all.getFirst())) {
      throw unusable(all.getFirst() + " is missing, or is not a folder that this device shares.");
    }
    return all.stream().filter(usable).distinct().toList();
  }

  /** A tool could have made a link inside a root, and would choose the workspace with it. */
  private static Path real(String text, Predicate<Path> isShared) {
    Path path = Spelling.parse(text);
    if (!path.isAbsolute()) {
      throw unusable(Names.quote(text) + " is not an absolute path on this device.");
    }
    return Links.resolve(
        path,
        true,
        true,
        step -> {
          if (isShared.test(step) && Files.isSymbolicLink(step)) {
            throw unusable(path + " leads through the link " + step + ".");
          }
        });
  }

  private static Refusal unusable(String why) {
    return new Refusal(
        ErrorCode.PATH_DENIED,
        "The workspace's folder " + why,
        "The owner can register a real path inside the device's roots with `fleetbridge workspace add`.");
  }
}
