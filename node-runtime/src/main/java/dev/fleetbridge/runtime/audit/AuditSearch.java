package dev.fleetbridge.runtime.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Searches a log, newest first, through an index of 40 bytes a record and its text. The index is
 * extended by searches and never by the log's writer, so calls do not pay for it. One instance
 * serves a log.
 */
public final class AuditSearch {
  private static final int BLOCK_ROWS = 4096;
  private static final Pattern CURSOR = Pattern.compile("([0-9a-f]{16})-(\\d{1,18})");

  private final Path folder;
  private final String name;
  private final Duration readLimit;

  /** Fair, so that a search gets its turn between two files of {@link #prepare}. */
  private final ReentrantLock indexing = new ReentrantLock(true);

  /**
   * Some of the matches, newest first.
   *
   * @param next where to go on, or null if the whole log has been searched
   */
  public record Page(List<JsonNode> records, @Nullable String next) {}

  /** A page ends early once reading records has taken that long. */
  public AuditSearch(Path folder, String name, Duration readLimit) {
    this.folder = folder;
    this.name = name;
    this.readLimit = readLimit;
  }

  /** Brings every file's index up to date, and deletes those of files that have gone. */
  public void prepare() throws IOException {
    List<Path> before;
    try (Stream<Path> files = Files.list(indexes())) {
      before = files.toList();
    }
    var inUse = new HashSet<String>();
    visitFiles(
        file -> {
          inUse.addAll(file.indexNames());
          catchUp(file);
          return true;
        });
    for (Path index : before) {
      if (!inUse.contains(String.valueOf(index.getFileName()))) {
        Files.deleteIfExists(index);
      }
    }
  }

  /** The cursor is an earlier page's {@code next}, or null to start with the newest record. */
  public Page find(AuditQuery query, @Nullable String cursor, int limit) throws IOException {
    var scan = new Scan(query, cursor, limit);
    visitFiles(scan::through);
    return new Page(scan.found, scan.next);
  }

  private interface Visitor {
    boolean wantsMoreAfter(IndexedFile file) throws IOException;
  }

  /** A rotation meanwhile moves files only toward the old end, and leaves a gap of at most one. */
  private void visitFiles(Visitor visitor) throws IOException {
    var seen = new HashSet<String>();
    for (int age = 0, missing = 0; missing < 2 || age < 3; age++) {
      try (IndexedFile file =
          IndexedFile.open(AuditFile.pathOf(folder, name, age), indexes()).orElse(null)) {
        missing = file == null ? missing + 1 : 0;
        if (file != null && seen.add(file.key()) && !visitor.wantsMoreAfter(file)) {
          return;
        }
      }
    }
  }

  private long catchUp(IndexedFile file) throws IOException {
    indexing.lock();
    try {
      return file.catchUp();
    } finally {
      indexing.unlock();
    }
  }

  private Path indexes() throws IOException {
    return PrivateFiles.createFolder(folder.resolve(name + "-index"));
  }

  private final class Scan {
    final List<JsonNode> found = new ArrayList<>();
    @Nullable String next;

    private final ByteBuffer block = ByteBuffer.allocate(BLOCK_ROWS * IndexRow.BYTES);
    private final AuditQuery query;
    private final IndexRow.Sieve sieve;
    private final int limit;
    private @Nullable String startKey;
    private long startRow = Long.MAX_VALUE;
    private long readNanos;

    Scan(AuditQuery query, @Nullable String cursor, int limit) {
      this.query = query;
      this.limit = limit;
      sieve = new IndexRow.Sieve(query);
      if (cursor != null) {
        Matcher parts = CURSOR.matcher(cursor);
        if (!parts.matches()) {
          throw new Refusal(
              ErrorCode.INVALID_ARGUMENT,
              "That is no place in the audit log.",
              "Start the search again.");
        }
        startKey = parts.group(1);
        startRow = Long.parseLong(parts.group(2));
      }
    }

    boolean through(IndexedFile file) throws IOException {
      if (startKey != null && !startKey.equals(file.key())) {
        return true;
      }
      long end = Math.min(startRow, catchUp(file));
      startKey = null;
      startRow = Long.MAX_VALUE;
      for (; end > 0 && next == null; end -= BLOCK_ROWS) {
        long first = Math.max(0, end - BLOCK_ROWS);
        sift(
            file,
            first,
            file.rows(first, block.clear().limit((int) (end - first) * IndexRow.BYTES)));
      }
      return next == null;
    }

    private void sift(IndexedFile file, long first, LongBuffer rows) throws IOException {
      String text = query.text();
      BitSet withText = text == null ? null : file.texts().rowsWith(text, rows);
      for (int row = rows.limit() / IndexRow.WORDS - 1; row >= 0; row--) {
        if ((withText != null && !withText.get(row)) || !sieve.passes(rows, row)) {
          continue;
        }
        if (found.size() == limit || readNanos > readLimit.toNanos()) {
          next = file.key() + "-" + (first + row + 1);
          return;
        }
        long start = System.nanoTime();
        file.recordAt(rows, row).filter(query::matches).ifPresent(found::add);
        readNanos += System.nanoTime() - start;
      }
    }
  }
}
