package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.confinement.Roots;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What every command may read besides the roots. It is worked out once.
 *
 * @param folders real paths, none inside another
 * @param links the other names of some of them, such as /bin for /usr/bin
 * @param secrets what is hidden inside them
 */
record ReadableFolders(List<Path> folders, Map<Path, Path> links, List<Path> secrets) {
  /** The last is usually a link to a file under /run. */
  private static final List<Path> SYSTEM =
      Stream.of(
              "/usr",
              "/bin",
              "/sbin",
              "/lib",
              "/lib32",
              "/lib64",
              "/etc",
              "/nix/store",
              "/opt/homebrew",
              "/System/Library",
              "/System/Cryptexes",
              "/Library/Developer",
              "/Library/Java",
              "/private/var/select",
              "/etc/resolv.conf")
          .map(Path::of)
          .toList();

  /**
   * Deeper down, toolchains hold test keys and certificate bundles, and a full walk takes seconds.
   */
  private static final int SECRET_DEPTH = 3;

  static ReadableFolders of(List<Path> wanted, Roots roots) throws IOException {
    var names = new TreeMap<Path, Path>();
    for (Path name :
        Stream.concat(SYSTEM.stream(), wanted.stream()).filter(Files::exists).toList()) {
      Path real = name.toRealPath();
      // Inside a root, a command may have made the link.
      if (roots.all().stream()
          .noneMatch(root -> name.startsWith(root.path()) || real.startsWith(root.path()))) {
        names.put(name, real);
      }
    }
    List<Path> folders = outermost(names.values());
    var links = new TreeMap<>(names);
    links
        .keySet()
        .retainAll(outermost(Stream.concat(names.keySet().stream(), folders.stream()).toList()));
    folders.forEach(links::remove);
    var secrets = new ArrayList<Path>();
    for (Path folder : folders) {
      if (folder.endsWith("etc")) {
        secrets.addAll(find(folder, Integer.MAX_VALUE, ReadableFolders::isPrivate));
      } else if (SYSTEM.stream().noneMatch(folder::startsWith)) {
        secrets.addAll(find(folder, SECRET_DEPTH, path -> isDenied(path, roots)));
      }
    }
    // The inventory knows those, and is never stale.
    secrets.removeIf(path -> roots.all().stream().anyMatch(root -> path.startsWith(root.path())));
    return new ReadableFolders(folders, links, secrets);
  }

  static List<Path> outermost(Collection<Path> paths) {
    var all = new TreeSet<>(paths);
    return all.stream()
        .filter(
            path ->
                Stream.iterate(path.getParent(), Objects::nonNull, Path::getParent)
                    .noneMatch(all::contains))
        .toList();
  }

  private static boolean isDenied(Path path, Roots roots) {
    Path folder = path.getParent();
    return folder != null
        && !path.endsWith("cacert.pem")
        && roots.hides(folder, String.valueOf(path.getFileName()));
  }

  /** Such as /etc/shadow, which a node that runs as root could read. */
  private static boolean isPrivate(Path path) {
    try {
      return !Files.getPosixFilePermissions(path).contains(PosixFilePermission.OTHERS_READ)
          && Files.isReadable(path)
          && Files.size(path) > 0;
    } catch (IOException gone) {
      return false;
    }
  }

  private static List<Path> find(Path top, int depth, Predicate<Path> isSecret) throws IOException {
    var found = new ArrayList<Path>();
    Files.walkFileTree(
        top,
        Set.of(),
        depth,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return !folder.equals(top) && take(folder)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (!attributes.isSymbolicLink()) {
              take(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path closedToUs, IOException failure) {
            return FileVisitResult.CONTINUE;
          }

          private boolean take(Path path) {
            return isSecret.test(path) && found.add(path);
          }
        });
    return found;
  }
}
