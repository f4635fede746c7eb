package dev.fleetbridge.runtime.config;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;

/** Creates state that only its OS user can read. */
public final class PrivateFiles {
  private PrivateFiles() {}

  public static Path createFolder(Path folder) throws IOException {
    Files.createDirectories(folder);
    restrict(folder, "rwx------");
    return folder;
  }

  /** Replaces a file atomically and durably. */
  public static void write(Path file, byte[] content) throws IOException {
    createFolder(requireNonNull(file.getParent()));
    replace(file, content);
  }

  /** A change to files that several processes may make. */
  interface Change {
    void make() throws IOException;
  }

  /** Makes a change once no other process is making one under the same lock file. */
  static synchronized void locked(Path lockFile, Change change) throws IOException {
    createFolder(requireNonNull(lockFile.getParent()));
    try (var channel =
            FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        var _ = channel.lock()) {
      change.make();
    }
  }

  /** As {@link #write}, in a folder whose permissions are not ours to change. */
  static void replace(Path file, byte[] content) throws IOException {
    Path folder = requireNonNull(file.getParent());
    Path draft = Files.createTempFile(folder, ".draft", null);
    try {
      Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      syncFolder(folder);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** For a folder of our own, in which nothing else can swap a name for a link meanwhile. */
  public static void deleteTree(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.toList().reversed()) {
        Files.delete(path);
      }
    }
  }

  public static void restrictFile(Path file) throws IOException {
    restrict(file, "rw-------");
  }

  /** Makes a new name in the folder durable. Windows neither needs nor allows this. */
  public static void syncFolder(Path folder) throws IOException {
    if (isPosix(folder)) {
      try (var channel = FileChannel.open(folder)) {
        channel.force(true);
      }
    }
  }

  private static void restrict(Path path, String permissions) throws IOException {
    if (isPosix(path)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    }
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
