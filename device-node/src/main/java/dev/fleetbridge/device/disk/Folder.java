package dev.fleetbridge.device.disk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An open folder. Every operation starts from the handle and follows no link. Several threads may
 * open and stat its entries at once, as long as none closes it meanwhile.
 */
public interface Folder extends Handle {
  /** Its entries in no order, without {@code .} and {@code ..}. One thread at a time. */
  List<Entry> list() throws DiskException;

  /** The entry of that name, or null if there is none. */
  @Nullable Stat stat(String name) throws DiskException;

  /** Opens a folder by its name, or by a relative path that holds no link and no {@code ..}. */
  Folder folder(String relative) throws DiskException;

  /** Opens a regular file for reading, in the same way. Anything else is refused at once. */
  OpenFile file(String relative) throws DiskException;

  /** Opens a regular file for appending and truncating. */
  OpenFile fileToExtend(String name) throws DiskException;

  String readLink(String name) throws DiskException;

  /** Creates an empty file to write. The umask applies to the mode. */
  OpenFile createFile(String name, int mode) throws DiskException;

  /** Starts a file that takes the temporary name for as short a time as the platform allows. */
  default Draft draft(String temporaryName, int mode) throws DiskException {
    return new NamedDraft(this, temporaryName, createFile(temporaryName, mode));
  }

  void createFolder(String name, int mode) throws DiskException;

  void createLink(String name, String target) throws DiskException;

  /** Renames atomically. Without {@code replace}, the new name must be free. */
  void rename(String name, Folder to, String newName, boolean replace) throws DiskException;

  /** Removes a file, a link or an empty folder. */
  void remove(String name, boolean isFolder) throws DiskException;
}
