package dev.fleetbridge.runtime.audit;

import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The current file of a log, rotated by size: name.jsonl, then name.1.jsonl and so on. */
final class AuditFile {
  private static final long NAME_CHECK_NANOS = Duration.ofMillis(500).toNanos();

  private static final int ROOM_FOR_RECENT = 10;

  private final Path folder;
  private final String name;
  private final long maxBytes;
  private final int keepFiles;
  private final Duration keepAtLeast;

  // A stream, because interrupting one caller would close a channel for all of them.
  private @Nullable FileOutputStream out;
  private @Nullable Object fileKey;
  private long size;
  private long nameCheckedAt;

  /** Held to sync or close the stream, so that appends never wait for the disk. */
  private final Object syncLock = new Object();

  private volatile boolean lostUnsyncedRecords;

  AuditFile(Path folder, String name, long maxBytes, int keepFiles, Duration keepAtLeast) {
    this.keepAtLeast = keepAtLeast;
    this.folder = folder;
    this.name = name;
    this.maxBytes = maxBytes;
    this.keepFiles = keepFiles;
  }

  static Path pathOf(Path folder, String name, int age) {
    return folder.resolve(name + (age == 0 ? "" : "." + age) + ".jsonl");
  }

  Path path() {
    return pathOf(folder, name, 0);
  }

  synchronized void append(byte[] line, boolean checkName) throws IOException {
    try {
      if ((checkName || System.nanoTime() - nameCheckedAt > NAME_CHECK_NANOS) && wasReplaced()) {
        close();
      }
      FileOutputStream stream = out == null ? open() : out;
      if (size > 0 && size + line.length > maxBytes) {
        rotate();
        stream = open();
      }
      stream.write(line);
      size += line.length;
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** Makes every appended record durable. Closing a stream syncs it, so one is enough. */
  void sync() throws IOException {
    FileOutputStream stream;
    synchronized (this) {
      stream = out;
    }
    synchronized (syncLock) {
      if (stream != null && stream.getFD().valid()) {
        stream.getChannel().force(false);
      }
      if (lostUnsyncedRecords) {
        lostUnsyncedRecords = false;
        throw new IOException("the previous file could not be synced");
      }
    }
  }

  synchronized void close() {
    synchronized (syncLock) {
      try (FileOutputStream stream = out) {
        if (stream != null) {
          stream.getFD().sync();
        }
      } catch (IOException e) {
        lostUnsyncedRecords = true;
      }
    }
    out = null;
  }

  /** Writes to a file that was deleted or moved would succeed and be lost. */
  private boolean wasReplaced() {
    nameCheckedAt = System.nanoTime();
    try {
      return !Objects.equals(fileKey, attributes().fileKey());
    } catch (IOException gone) {
      return true;
    }
  }

  private FileOutputStream open() throws IOException {
    PrivateFiles.createFolder(folder);
    if (Files.exists(path(), LinkOption.NOFOLLOW_LINKS) && !attributes().isRegularFile()) {
      throw new IOException("it is not a regular file");
    }
    var stream = new FileOutputStream(path().toFile(), true);
    out = stream;
    PrivateFiles.restrictFile(path());
    PrivateFiles.syncFolder(folder);
    if (endsMidLine()) {
      stream.write('\n');
    }
    BasicFileAttributes opened = attributes();
    fileKey = opened.fileKey();
    size = opened.size();
    return stream;
  }

  /** A full disk or a crash can leave half a record, which must not spoil the next one. */
  private boolean endsMidLine() throws IOException {
    try (var file = new RandomAccessFile(path().toFile(), "r")) {
      file.seek(Math.max(0, file.length() - 1));
      return file.length() > 0 && file.read() != '\n';
    }
  }

  /** Recent files are kept past the count, or any caller could erase the log by flooding it. */
  private void rotate() throws IOException {
    int files = 1;
    while (Files.exists(pathOf(folder, name, files))) {
      files++;
    }
    Instant recent = Instant.now().minus(keepAtLeast);
    for (;
        files > keepFiles
            && !Files.getLastModifiedTime(pathOf(folder, name, files - 1))
                .toInstant()
                .isAfter(recent);
        files--) {
      Files.delete(pathOf(folder, name, files - 1));
    }
    if (files > keepFiles * ROOM_FOR_RECENT) {
      throw new IOException(
          "it has " + files + " full files that are too recent to delete; move the oldest away");
    }
    close();
    for (int age = files - 1; age >= 0; age--) {
      Files.move(
          pathOf(folder, name, age),
          pathOf(folder, name, age + 1),
          StandardCopyOption.REPLACE_EXISTING);
    }
  }

  private BasicFileAttributes attributes() throws IOException {
    return Files.readAttributes(path(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
  }
}
