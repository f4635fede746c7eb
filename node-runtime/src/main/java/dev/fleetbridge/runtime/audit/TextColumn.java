package dev.fleetbridge.runtime.audit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The folded text of each record of a file, one entry after another. Scanning it costs the same for
 * any text, where a filter of fixed size lets most records through for a short one.
 */
final class TextColumn implements Closeable {
  private static final int BLOCK_BYTES = 256 * 1024;

  private final FileChannel file;
  private final ByteArrayOutputStream unwritten = new ByteArrayOutputStream();
  private long written;

  TextColumn(FileChannel file) {
    this.file = file;
  }

  /** Never empty, so that a column which has been lost does not pass for a whole one. */
  static byte[] entryOf(JsonNode record) {
    byte[] entry = AuditQuery.textsOf(record).collect(joining("\n", "", "\n")).getBytes(UTF_8);
    return entry.length > IndexRow.MAX_LINE_BYTES
        ? Arrays.copyOf(entry, IndexRow.MAX_LINE_BYTES)
        : entry;
  }

  boolean has(long start, byte[] entry) throws IOException {
    return Arrays.equals(IndexedFile.read(file, start, entry.length), entry);
  }

  /** Drops what lies past this end, where the next entry then goes. */
  void endAt(long end) throws IOException {
    file.truncate(end);
    written = end;
  }

  /** Returns where the entry starts. */
  long add(byte[] entry) throws IOException {
    long start = written + unwritten.size();
    unwritten.write(entry);
    if (unwritten.size() >= BLOCK_BYTES) {
      flush();
    }
    return start;
  }

  void flush() throws IOException {
    for (var bytes = ByteBuffer.wrap(unwritten.toByteArray()); bytes.hasRemaining(); ) {
      written += file.write(bytes, written);
    }
    unwritten.reset();
  }

  void force() throws IOException {
    file.force(false);
  }

  /** Those of the rows in whose entry the text begins. */
  BitSet rowsWith(String text, LongBuffer rows) throws IOException {
    // As Latin-1, bytes are searched by the JVM's vectorised indexOf, with no decoding.
    String wanted = new String(AuditQuery.fold(text).getBytes(UTF_8), ISO_8859_1);
    int count = rows.limit() / IndexRow.WORDS;
    var found = new BitSet(count);
    for (int row = 0, last = 0; row < count; row = ++last) {
      long start = IndexRow.textStartOf(rows, row);
      while (last + 1 < count && IndexRow.textEndOf(rows, last + 1) - start <= BLOCK_BYTES) {
        last++;
      }
      int length = (int) Math.max(0, IndexRow.textEndOf(rows, last) - start);
      String entries = new String(IndexedFile.read(file, start, length), ISO_8859_1);
      for (int at = entries.indexOf(wanted); at >= 0 && at < length; ) {
        while (IndexRow.textEndOf(rows, row) - start <= at) {
          row++;
        }
        found.set(row);
        at = entries.indexOf(wanted, (int) (IndexRow.textEndOf(rows, row) - start));
      }
    }
    return found;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
