package dev.fleetbridge.runtime.audit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Sha256;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Optional;

/**
 * One file of a log, open beside its index. The index is named for the file's first line, so it
 * follows the file through rotations, and it is made anew whenever it does not fit.
 */
final class IndexedFile implements Closeable {
  /** The format's version. */
  static final String SUFFIX = ".1.index";

  private static final int BLOCK_BYTES = 256 * 1024;
  private static final int KEY_BYTES = 128;

  private final FileChannel log;
  private final FileChannel index;
  private final String key;

  private IndexedFile(FileChannel log, FileChannel index, String key) {
    this.log = log;
    this.index = index;
    this.key = key;
  }

  /** Empty if the file is missing, or has no whole record yet. */
  static Optional<IndexedFile> open(Path file, Path indexes) throws IOException {
    FileChannel log;
    try {
      log = FileChannel.open(file);
    } catch (NoSuchFileException missing) {
      return Optional.empty();
    }
    try {
      byte[] start = Channels.newInputStream(log).readNBytes(KEY_BYTES);
      String firstLine = new String(start, US_ASCII).split("(?<=\n)", 2)[0];
      if (start.length < KEY_BYTES && !firstLine.endsWith("\n")) {
        log.close();
        return Optional.empty();
      }
      String key = Sha256.hex(firstLine).substring(0, 16);
      var index =
          FileChannel.open(
              indexes.resolve(key + SUFFIX),
              StandardOpenOption.CREATE,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE);
      return Optional.of(new IndexedFile(log, index, key));
    } catch (IOException failure) {
      log.close();
      throw failure;
    }
  }

  String key() {
    return key;
  }

  /** Indexes the lines that have been added, and returns how many rows there are. */
  long catchUp() throws IOException {
    long offset = indexedBytes();
    long end = log.size();
    long rowsBefore = index.size();
    var rows = ByteBuffer.allocate(BLOCK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    var line = new ByteArrayOutputStream();
    for (long at = offset; at < end; at += BLOCK_BYTES) {
      byte[] block = read(log, at, (int) Math.min(BLOCK_BYTES, end - at));
      int start = 0;
      for (int i = 0; i < block.length; i++) {
        if (block[i] == '\n') {
          line.write(block, start, i - start);
          add(rows, rowOf(offset, line.toByteArray()));
          line.reset();
          start = i + 1;
          offset = at + start;
        }
      }
      line.write(block, start, line.size() > IndexRow.MAX_LINE_BYTES ? 0 : block.length - start);
    }
    flush(rows);
    if (index.size() > rowsBefore) {
      index.force(false);
    }
    return index.size() / IndexRow.BYTES;
  }

  /** Where the index ends in the log. One whose last row is not true of the log is emptied. */
  private long indexedBytes() throws IOException {
    long count = index.size() / IndexRow.BYTES;
    if (count > 0) {
      LongBuffer last = rows(count - 1, ByteBuffer.allocate(IndexRow.BYTES));
      long offset = IndexRow.offsetOf(last, 0);
      int length = IndexRow.lengthOf(last, 0);
      byte[] line = read(log, offset, length + 1);
      if (line[length] == '\n'
          && last.equals(LongBuffer.wrap(rowOf(offset, Arrays.copyOf(line, length))))) {
        index.truncate(count * IndexRow.BYTES);
        return offset + length + 1;
      }
    }
    index.truncate(0);
    return 0;
  }

  private static long[] rowOf(long offset, byte[] line) {
    return IndexRow.of(
        offset,
        Math.min(line.length, IndexRow.MAX_LINE_BYTES),
        AuditReader.parse(line).orElseGet(Json::object));
  }

  private void add(ByteBuffer rows, long[] row) throws IOException {
    for (long word : row) {
      rows.putLong(word);
    }
    if (!rows.hasRemaining()) {
      flush(rows);
    }
  }

  private void flush(ByteBuffer rows) throws IOException {
    for (rows.flip(); rows.hasRemaining(); ) {
      index.write(rows, index.size());
    }
    rows.clear();
  }

  /** Fills the buffer, up to its limit, with the rows from this one on. */
  LongBuffer rows(long first, ByteBuffer into) throws IOException {
    fill(index, first * IndexRow.BYTES, into);
    return into.flip().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
  }

  /** Empty for a half-written line. */
  Optional<JsonNode> recordAt(LongBuffer rows, int row) throws IOException {
    return AuditReader.parse(read(log, IndexRow.offsetOf(rows, row), IndexRow.lengthOf(rows, row)));
  }

  /** Whatever lies past the end of the file reads as zeros. */
  private static byte[] read(FileChannel file, long position, int length) throws IOException {
    var bytes = ByteBuffer.allocate(length);
    fill(file, position, bytes);
    return bytes.array();
  }

  private static void fill(FileChannel file, long position, ByteBuffer into) throws IOException {
    for (int count = 0; count >= 0 && into.hasRemaining(); ) {
      count = file.read(into, position + into.position());
    }
  }

  @Override
  public void close() throws IOException {
    try (log) {
      index.close();
    }
  }
}
