package dev.fleetbridge.device.transfer;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Entry;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.files.journal.Trees;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.protocol.link.CopyEntry;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a judged listing and its content under one name in the trash, where no tool looks. */
final class Staging implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Staging.class);

  /** The disk writes while the network delivers, so the last sync has little left to do. */
  private static final long WRITE_BEHIND_BYTES = 8 << 20;

  private static final int SYNC_FILE_RANGE_WRITE = 2;

  /** Past this many entries, one sync of the whole file system is quicker than one for each. */
  private static final int SYNCED_ONE_BY_ONE = 16;

  private final Folder trash;
  private final String name;
  private final Manifest manifest;
  private final boolean syncsEach;
  private final Descent descent = new Descent();
  private @Nullable OpenFile file;
  private int next;
  private long left;
  private long unflushed;

  Staging(Folder trash, String name, Manifest manifest) {
    this.trash = trash;
    this.name = name;
    this.manifest = manifest;
    syncsEach = trash.descriptor() < 0 || manifest.keptEntries() <= SYNCED_ONE_BY_ONE;
  }

  Folder trash() {
    return trash;
  }

  String name() {
    return name;
  }

  void write(ByteBuffer data) throws DiskException {
    for (advance(); data.hasRemaining(); advance()) {
      if (left == 0) {
        throw Transfer.malformed("more content than was listed");
      }
      int count = (int) Math.min(left, data.remaining());
      if (file != null) {
        file.append(data.slice(data.position(), count));
        writeBehind(file, count);
      }
      data.position(data.position() + count);
      left -= count;
    }
  }

  /** Returns once all of it would survive a power cut. */
  void finish() throws DiskException {
    advance();
    if (left > 0) {
      throw Transfer.malformed("less content than was listed");
    }
    if (syncsEach) {
      if (manifest.isFolder()) {
        syncFolders(trash, name);
      }
    } else if (Syscall.SYNCFS.call(trash.descriptor()) < 0) {
      throw new DiskException(DiskException.Reason.OTHER, trash.path());
    }
  }

  /** Creates entries up to the next one that awaits content. */
  private void advance() throws DiskException {
    while (left == 0) {
      closeFile();
      if (next == manifest.entries().size()) {
        return;
      }
      CopyEntry entry = manifest.entries().get(next);
      if (!manifest.skips(next)) {
        create(entry);
      }
      left = entry.getFileBytes();
      next++;
    }
  }

  /** Setuid and its kin never arrive, and the umask applies to the rest. */
  private void create(CopyEntry entry) throws DiskException {
    Folder folder = next == 0 ? trash : descent.holding(entry.getDepth());
    String entryName = next == 0 ? name : entry.getName();
    int mode = entry.getMode() & 0777;
    if (entry.getFolder()) {
      folder.createFolder(entryName, mode | 0700);
      descent.enter(folder.folder(entryName));
    } else if (entry.hasLinkTarget()) {
      folder.createLink(entryName, entry.getLinkTarget());
    } else {
      file = folder.createFile(entryName, mode | 0400);
    }
  }

  private void closeFile() throws DiskException {
    if (file != null) {
      if (syncsEach) {
        file.sync();
      }
      file.close();
      file = null;
    }
  }

  private void writeBehind(OpenFile growing, int count) {
    unflushed += count;
    if (unflushed >= WRITE_BEHIND_BYTES && growing.descriptor() >= 0) {
      Syscall.SYNC_FILE_RANGE.call(growing.descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
      unflushed = 0;
    }
  }

  private static void syncFolders(Folder parent, String name) throws DiskException {
    try (Folder folder = parent.folder(name)) {
      for (Entry entry : folder.list()) {
        if (entry.kind() == Kind.DIRECTORY) {
          syncFolders(folder, entry.name());
        }
      }
      folder.sync();
    }
  }

  /** Removes whatever has not been taken away. */
  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
    descent.close();
    try (trash) {
      Trees.remove(trash, name);
    } catch (DiskException e) {
      LOG.warn("Part of a copy stays until the next start: {}", e.getMessage());
    }
  }
}
