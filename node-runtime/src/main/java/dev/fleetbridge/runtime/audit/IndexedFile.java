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
import java.util.List;
import java.util.Optional;

/**
 * One file of a log, open beside its index. The index is named for the file's first line, so it
 * follows the file through rotations, and it is made anew whenever it does not fit.
 */
final class IndexedFile implements Closeable {
  /** With the format's version. */
  private static final String ROWS = ".2.index";

  private static final String TEXTS = ".2.text";

  private static final int BLOCK_BYTES = 256 * 1024;
  private static final int BLOCK_ROWS = 4096;
  private static final int KEY_BYTES = 128;

  private final FileChannel log;
  private final FileChannel index;
  private final TextColumn texts;
  private final String key;

  private IndexedFile(FileChannel log, FileChannel index, TextColumn texts, String key) {
    this.texts = texts;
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
      FileChannel index = openOrCreate(indexes.resolve(key + ROWS));
      try {
        var texts = new TextColumn(openOrCreate(indexes.resolve(key + TEXTS)));
        return Optional.of(new IndexedFile(log, index, texts, key));
      } catch (IOException failure) {
        index.close();
        throw failure;
      }
    } catch (IOException failure) {
      log.close();
      throw failure;
    }
  }

  private static FileChannel openOrCreate(Path file) throws IOException {
    return FileChannel.open(
        file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }

  /** What its index is saved as. */
  List<String> indexNames() {
    return List.of(key + ROWS, key + TEXTS);
  }

  TextColumn texts() {
    return texts;
  }

  String key() {
    return key;
  }

  /** Indexes the lines that have been added, and returns how many rows there are. */
  long catchUp() throws IOException {
    long offset = indexedBytes();
    long end = log.size();
    long rowsBefore = index.size();
    var rows = ByteBuffer.allocate(BLOCK_ROWS * IndexRow.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    var line = new ByteArrayOutputStream();
    for (long at = offset; at < end; at += BLOCK_BYTES) {
      byte[] block = read(log, at, (int) Math.min(BLOCK_BYTES, end - at));
      int start = 0;
      for (int i = 0; i < block.length; i++) {
        if (block[i] == '\n') {
          line.write(block, start, i - start);
          add(rows, offset, line.toByteArray());
          line.reset();
          start = i + 1;
          offset = at + start;
        }
      }
      line.write(block, start, line.size() > IndexRow.MAX_LINE_BYTES ? 0 : block.length - start);
    }
    flush(rows);
    if (index.size() > rowsBefore) {
      texts.force();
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
      JsonNode record = recordIn(Arrays.copyOf(line, length));
      byte[] entry = TextColumn.entryOf(record);
      long textStart = IndexRow.textStartOf(last, 0);
      if (line[length] == '\n'
          && last.equals(
              LongBuffer.wrap(IndexRow.of(offset, length, record, textStart, entry.length)))
          && texts.has(textStart, entry)) {
        index.truncate(count * IndexRow.BYTES);
        texts.endAt(textStart + entry.length);
        return offset + length + 1;
      }
    }
    index.truncate(0);
    texts.endAt(0);
    return 0;
  }

  private static JsonNode recordIn(byte[] line) {
    return AuditReader.parse(line).orElseGet(Json::object);
  }

  private void add(ByteBuffer rows, long offset, byte[] line) throws IOException {
    JsonNode record = recordIn(line);
    byte[] entry = TextColumn.entryOf(record);
    int length = Math.min(line.length, IndexRow.MAX_LINE_BYTES);
    long[] row = IndexRow.of(offset, length, record, texts.add(entry), entry.length);
    for (long word : row) {
      rows.putLong(word);
    }
    if (!rows.hasRemaining()) {
      flush(rows);
    }
  }

  private void flush(ByteBuffer rows) throws IOException {
    texts.flush();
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
  static byte[] read(FileChannel file, long position, int length) throws IOException {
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
    try (log;
        texts) {
      index.close();
    }
  }
}
