package dev.fleetbridge.device.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.disk.DiskException.Reason;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A folder reached one name at a time. Where the JDK has secure directory streams, opening,
 * listing, renaming and removing start from the handle. The rest goes by path, just after a check
 * that the path still holds no link.
 */
@SuppressWarnings("StreamResourceLeak") // A folder owns its stream, and closes it.
final class PortableFolder extends PortableHandle implements Folder {
  private final DirectoryStream<Path> stream;

  private PortableFolder(Path path, DirectoryStream<Path> stream) {
    super(path);
    this.stream = stream;
  }

  static Folder open(Path path) throws DiskException {
    Path top = requireNonNull(path.getRoot());
    var whole = new PortableFolder(top, get(top, () -> Files.newDirectoryStream(top)));
    if (path.equals(top)) {
      return whole;
    }
    try (whole) {
      return whole.folder(top.relativize(path).toString());
    } catch (DiskException e) {
      if (e.reason() != Reason.FORBIDDEN) {
        throw e;
      }
      // A folder above may be passable and yet not readable.
      return new PortableFolder(path, get(path, () -> Files.newDirectoryStream(unmoved(path))));
    }
  }

  @Override
  public List<Entry> list() throws DiskException {
    return get(
        path(),
        () -> {
          var entries = new ArrayList<Entry>();
          try (var children = streamOf(".")) {
            for (Path child : children) {
              String name = String.valueOf(child.getFileName());
              Stat stat = stat(name);
              if (stat != null) {
                entries.add(new Entry(name, stat.kind()));
              }
            }
          } catch (DirectoryIteratorException e) {
            throw new IOException(e);
          }
          return entries;
        });
  }

  @Override
  public @Nullable Stat stat(String name) throws DiskException {
    try {
      return get(path().resolve(name), () -> statOf(unmoved().resolve(name)));
    } catch (DiskException e) {
      if (e.reason() == Reason.MISSING) {
        return null;
      }
      throw e;
    }
  }

  @Override
  public PortableFolder folder(String relative) throws DiskException {
    Path names = Path.of(relative);
    if (names.getParent() != null) {
      try (var first = folder(names.getName(0).toString())) {
        return first.folder(names.subpath(1, names.getNameCount()).toString());
      }
    }
    require(relative, Kind.DIRECTORY);
    Path child = path().resolve(relative);
    return new PortableFolder(child, get(child, () -> streamOf(relative)));
  }

  @Override
  public OpenFile file(String relative) throws DiskException {
    Path names = Path.of(relative);
    if (names.getParent() != null) {
      try (var parent = folder(names.getParent().toString())) {
        return parent.file(String.valueOf(names.getFileName()));
      }
    }
    require(relative, Kind.FILE);
    return openFile(relative, Set.of(READ, NOFOLLOW_LINKS));
  }

  @Override
  public OpenFile fileToExtend(String name) throws DiskException {
    require(name, Kind.FILE);
    return openFile(name, Set.of(READ, WRITE, NOFOLLOW_LINKS));
  }

  @Override
  public OpenFile createFile(String name, int mode) throws DiskException {
    OpenFile file = openFile(name, Set.of(READ, WRITE, CREATE_NEW, NOFOLLOW_LINKS));
    try {
      narrow(name, mode);
      return file;
    } catch (DiskException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public String readLink(String name) throws DiskException {
    return get(
        path().resolve(name), () -> Files.readSymbolicLink(unmoved().resolve(name)).toString());
  }

  @Override
  public void createFolder(String name, int mode) throws DiskException {
    run(path().resolve(name), () -> Files.createDirectory(unmoved().resolve(name)));
    narrow(name, mode);
  }

  @Override
  public void createLink(String name, String target) throws DiskException {
    run(
        path().resolve(name),
        () -> Files.createSymbolicLink(unmoved().resolve(name), Path.of(target)));
  }

  @Override
  public void rename(String name, Folder to, String newName, boolean replace) throws DiskException {
    var target = (PortableFolder) to;
    if (!replace && target.stat(newName) != null) {
      throw new DiskException(Reason.EXISTS, to.path().resolve(newName));
    }
    run(
        path().resolve(name),
        () -> {
          if (stream instanceof SecureDirectoryStream<Path> from
              && target.stream instanceof SecureDirectoryStream<Path> into) {
            from.move(Path.of(name), into, Path.of(newName));
          } else {
            Path destination = target.unmoved().resolve(newName);
            Files.move(unmoved().resolve(name), destination, StandardCopyOption.ATOMIC_MOVE);
          }
        });
  }

  @Override
  public void remove(String name, boolean isFolder) throws DiskException {
    run(
        path().resolve(name),
        () -> {
          if (!(stream instanceof SecureDirectoryStream<Path> secure)) {
            Files.delete(unmoved().resolve(name));
          } else if (isFolder) {
            secure.deleteDirectory(Path.of(name));
          } else {
            secure.deleteFile(Path.of(name));
          }
        });
  }

  @Override
  public void sync() throws DiskException {
    run(path(), () -> PrivateFiles.syncFolder(path()));
  }

  @Override
  public void close() {
    release(stream);
  }

  private Path unmoved() throws IOException {
    return unmoved(path());
  }

  private static Path unmoved(Path path) throws IOException {
    if (!path.toRealPath().equals(path)) {
      throw new DiskException(Reason.LINK, path);
    }
    return path;
  }

  private DirectoryStream<Path> streamOf(String name) throws IOException {
    return stream instanceof SecureDirectoryStream<Path> secure
        ? secure.newDirectoryStream(Path.of(name), NOFOLLOW_LINKS)
        : Files.newDirectoryStream(unmoved().resolve(name));
  }

  private OpenFile openFile(String name, Set<OpenOption> options) throws DiskException {
    Path child = path().resolve(name);
    FileChannel channel =
        get(
            child,
            () ->
                stream instanceof SecureDirectoryStream<Path> secure
                    ? (FileChannel) secure.newByteChannel(Path.of(name), options)
                    : FileChannel.open(unmoved().resolve(name), options));
    try {
      return new PortableFile(child, channel, require(name, Kind.FILE));
    } catch (DiskException e) {
      release(channel);
      throw e;
    }
  }

  /** The JDK would wait on a FIFO, so the kind is checked before anything is opened. */
  private Stat require(String name, Kind wanted) throws DiskException {
    Stat stat = name.equals("..") ? null : stat(name);
    if (stat != null && stat.kind() == wanted) {
      return stat;
    }
    Reason reason =
        switch (stat == null ? null : stat.kind()) {
          case null -> Reason.MISSING;
          case SYMLINK -> Reason.LINK;
          case DIRECTORY -> Reason.IS_A_FOLDER;
          case FILE, OTHER -> wanted == Kind.FILE ? Reason.SPECIAL : Reason.NOT_A_FOLDER;
        };
    throw new DiskException(reason, path().resolve(name));
  }

  private void narrow(String name, int mode) throws DiskException {
    Stat made = stat(name);
    if (IS_UNIX && made != null && (made.mode() & 0777 & ~mode) != 0) {
      Path child = path().resolve(name);
      run(child, () -> Files.setAttribute(child, "unix:mode", made.mode() & mode, NOFOLLOW_LINKS));
    }
  }
}
