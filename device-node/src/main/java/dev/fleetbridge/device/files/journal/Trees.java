package dev.fleetbridge.device.files.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Draft;
import dev.fleetbridge.device.disk.Entry;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.Handle;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.disk.Metadata;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Copies and removes whole trees through open handles, so that no link is ever followed. */
public final class Trees {
  private static final String GITIGNORE = ".gitignore";
  private static final int PRIVATE_FOLDER = 0700;

  private Trees() {}

  /** Opens a folder that git does not show, making it first if need be. */
  public static Folder ignoredFolder(Folder parent, String name) throws IOException {
    if (parent.stat(name) == null) {
      parent.createFolder(name, PRIVATE_FOLDER);
      parent.sync();
    }
    Folder folder = parent.folder(name);
    try {
      if (folder.stat(GITIGNORE) == null) {
        try (Draft draft = folder.draft(PathRules.TEMPORARY + "ignore", 0666)) {
          draft.file().append(UTF_8.encode("*\n"));
          draft.file().sync();
          draft.publish(GITIGNORE, false);
        }
      }
      return folder;
    } catch (IOException failure) {
      folder.close();
      throw failure;
    }
  }

  /** Removes an entry and everything below it. One that is not there is no error. */
  public static void remove(Folder parent, String name) throws DiskException {
    Stat stat = parent.stat(name);
    if (stat == null) {
      return;
    }
    if (stat.isFolder()) {
      try (Folder folder = parent.folder(name)) {
        if ((stat.mode() & PRIVATE_FOLDER) != PRIVATE_FOLDER) { // As in a Go module cache.
          folder.adopt(new Metadata(PRIVATE_FOLDER, stat.owner(), stat.group(), Map.of()));
        }
        for (Entry child : folder.list()) {
          remove(folder, child.name());
        }
      }
    }
    parent.remove(name, stat.isFolder());
  }

  /** Makes a durable copy with the same metadata and times. */
  static void copy(Folder from, String name, Folder to, String newName) throws IOException {
    Stat stat = from.stat(name);
    switch (stat == null ? Kind.OTHER : stat.kind()) {
      case SYMLINK -> to.createLink(newName, from.readLink(name));
      case FILE -> {
        try (OpenFile original = from.file(name);
            OpenFile copy = to.createFile(newName, 0600)) {
          Content.of(original).writeTo(copy::append);
          finish(original, copy);
        }
      }
      case DIRECTORY -> {
        to.createFolder(newName, PRIVATE_FOLDER);
        try (Folder original = from.folder(name);
            Folder copy = to.folder(newName)) {
          for (Entry child : original.list()) {
            copy(original, child.name(), copy, child.name());
          }
          finish(original, copy);
        }
      }
      case OTHER ->
          throw new DiskException(DiskException.Reason.SPECIAL, from.path().resolve(name));
    }
  }

  /** Gives a new file the metadata of the one that it stands in for, or refuses. */
  public static void keep(Metadata metadata, Handle copy, Path original) throws DiskException {
    try {
      copy.adopt(metadata);
    } catch (DiskException e) {
      if (e.reason() == DiskException.Reason.FULL) {
        throw e;
      }
      throw new Refusal(
          ErrorCode.PERMISSION_DENIED,
          "%s would lose its owner (%d:%d), mode or extended attributes, so nothing was done."
              .formatted(original, metadata.owner(), metadata.group()),
          "Run the device as the file's owner, on a file system that can hold them.");
    }
  }

  private static void finish(Handle original, Handle copy) throws DiskException {
    keep(original.metadata(), copy, original.path());
    copy.setModified(original.stat().modified());
    copy.sync();
  }
}
