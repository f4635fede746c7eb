package dev.fleetbridge.device.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the JDK can say about a file or folder, which it only does by path. */
abstract class PortableHandle implements Handle {
  static final boolean IS_UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

  private static final Logger LOG = LoggerFactory.getLogger(PortableHandle.class);

  private final Path path;

  /** Work that the JDK may fail. */
  interface Work<T extends @Nullable Object> {
    T run() throws IOException;
  }

  /** The same, with no result. */
  interface Action {
    void run() throws IOException;
  }

  PortableHandle(Path path) {
    this.path = path;
  }

  @Override
  public final Path path() {
    return path;
  }

  @Override
  public final int descriptor() {
    return -1;
  }

  @Override
  public final Stat stat() throws DiskException {
    return get(path, () -> statOf(path));
  }

  @Override
  public final Metadata metadata() throws DiskException {
    Stat stat = stat();
    return new Metadata(stat.mode(), stat.owner(), stat.group(), get(path, this::attributes));
  }

  @Override
  public final void adopt(Metadata wanted) throws DiskException {
    Stat present = stat();
    run(
        path,
        () -> {
          for (var attribute : wanted.attributes().entrySet()) {
            byte[] value = Base64.getDecoder().decode(attribute.getValue());
            Files.setAttribute(path, "user:" + attribute.getKey(), value, NOFOLLOW_LINKS);
          }
          if (IS_UNIX && (present.owner() != wanted.owner() || present.group() != wanted.group())) {
            Files.setAttribute(path, "unix:uid", wanted.owner(), NOFOLLOW_LINKS);
            Files.setAttribute(path, "unix:gid", wanted.group(), NOFOLLOW_LINKS);
          }
          if (IS_UNIX) {
            Files.setAttribute(path, "unix:mode", wanted.mode(), NOFOLLOW_LINKS);
          }
        });
  }

  @Override
  public final void setModified(Instant time) throws DiskException {
    run(
        path,
        () -> Files.setAttribute(path, "lastModifiedTime", FileTime.from(time), NOFOLLOW_LINKS));
  }

  static Stat statOf(Path path) throws IOException {
    var basic = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    Map<String, Object> unix =
        IS_UNIX
            ? Files.readAttributes(path, "unix:mode,uid,gid,nlink,ino", NOFOLLOW_LINKS)
            : Map.of("mode", Files.isWritable(path) ? 0666 : 0444);
    return new Stat(
        kindOf(basic),
        basic.size(),
        (int) unix.getOrDefault("mode", 0) & 07777,
        (int) unix.getOrDefault("uid", 0),
        (int) unix.getOrDefault("gid", 0),
        (int) unix.getOrDefault("nlink", 1),
        (long) unix.getOrDefault("ino", 0L),
        basic.lastModifiedTime().toInstant(),
        basic.lastAccessTime().toInstant());
  }

  static <T extends @Nullable Object> T get(Path path, Work<T> work) throws DiskException {
    try {
      return work.run();
    } catch (IOException e) {
      throw DiskException.of(e, path);
    }
  }

  static void run(Path path, Action action) throws DiskException {
    get(
        path,
        () -> {
          action.run();
          return path;
        });
  }

  static void release(Closeable open) {
    try {
      open.close();
    } catch (IOException e) {
      LOG.warn("A handle did not close", e);
    }
  }

  /** A Windows junction is a directory and "other" at once, and leads elsewhere like a link. */
  private static Kind kindOf(BasicFileAttributes basic) {
    if (basic.isSymbolicLink() || (basic.isDirectory() && basic.isOther())) {
      return Kind.SYMLINK;
    }
    if (basic.isDirectory()) {
      return Kind.DIRECTORY;
    }
    return basic.isRegularFile() ? Kind.FILE : Kind.OTHER;
  }

  private Map<String, String> attributes() throws IOException {
    var attributes = new TreeMap<String, String>();
    if (Files.getFileStore(path).supportsFileAttributeView(UserDefinedFileAttributeView.class)) {
      Files.readAttributes(path, "user:*", NOFOLLOW_LINKS)
          .forEach(
              (name, value) ->
                  attributes.put(name, Base64.getEncoder().encodeToString((byte[]) value)));
    }
    return attributes;
  }
}
