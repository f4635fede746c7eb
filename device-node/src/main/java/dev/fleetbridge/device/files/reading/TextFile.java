package dev.fleetbridge.device.files.reading;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.text.Encoding;
import dev.fleetbridge.device.text.LineEnding;
import dev.fleetbridge.device.text.Units;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An open text file of any size, searched for lines in constant memory. */
public final class TextFile {
  /** A file up to this size is read at once, and its encoding judged on all of it. */
  private static final int WHOLE_BYTES = 256 * 1024;

  private static final int CHUNK_BYTES = 64 * 1024;
  private static final long SAMPLED_BYTES = 16 << 20;

  private final OpenFile file;
  private final byte[] head;
  private final Encoding encoding;
  private final boolean assumed;
  private final LineEnding lineEnding;
  private final long size;

  /**
   * The start of a line.
   *
   * @param line how many lines were passed to get there
   */
  record Mark(long position, long line) {}

  private TextFile(OpenFile file, byte[] head, Encoding encoding, boolean assumed)
      throws DiskException {
    this.file = file;
    this.head = head;
    this.encoding = encoding;
    this.assumed = assumed;
    size = file.opened().size() <= WHOLE_BYTES ? head.length : file.opened().size();
    LineEnding early = encoding.units(head).lineEnding();
    // A log may open with a long progress bar, which is no sign of classic Mac line endings.
    lineEnding =
        early == LineEnding.CR ? encoding.units(bytes(0, WHOLE_BYTES)).lineEnding() : early;
  }

  /** The file as text in the named or else the detected encoding, or null if it is binary. */
  public static @Nullable TextFile of(OpenFile file, @Nullable String encodingName)
      throws DiskException {
    long size = file.opened().size();
    byte[] head = file.bytes(0, size <= WHOLE_BYTES ? (int) size : Encoding.HEAD_BYTES);
    Encoding encoding = Encoding.of(head, encodingName);
    return encoding == null
        ? null
        : new TextFile(file, head, encoding, encodingName == null && size > WHOLE_BYTES);
  }

  public LineEnding lineEnding() {
    return lineEnding;
  }

  /**
   * The encoding of the whole file. In a large one, the first stretch that is not ASCII decides.
   */
  public Encoding encodingThroughout() throws DiskException {
    if (!assumed) {
      return encoding;
    }
    for (long at = 0; at < Math.min(size, SAMPLED_BYTES); at += CHUNK_BYTES) {
      byte[] chunk = bytes(at, CHUNK_BYTES);
      if (!Encoding.isAscii(chunk)) {
        return encodingOf(chunk);
      }
    }
    return encodingOf(bytes(size - CHUNK_BYTES, CHUNK_BYTES));
  }

  /** The encoding that the start of the file shows. */
  public Encoding encoding() {
    return encoding;
  }

  /** A large file may be plain ASCII at its start and show its encoding only further on. */
  Encoding encodingOf(byte[] part) {
    int start = 0;
    while (start < Math.min(3, part.length) && (part[start] & 0xC0) == 0x80) {
      start++; // The part may begin inside a UTF-8 character.
    }
    return assumed
        ? encoding.confirmedBy(ByteBuffer.wrap(part, start, part.length - start))
        : encoding;
  }

  long size() {
    return size;
  }

  Mark start() {
    return new Mark(encoding.bomLength(), 0);
  }

  byte[] bytes(long position, int most) throws DiskException {
    int count = Math.clamp(size - position, 0, most);
    if (position + count > head.length) {
      return file.bytes(position, count);
    }
    return count == head.length
        ? head
        : Arrays.copyOfRange(head, (int) position, (int) position + count);
  }

  /** The start of that line, or the end of the file with the number of lines that it has. */
  Mark forwardTo(long line, Mark from) throws DiskException {
    char terminator = lineEnding.terminator();
    long position = from.position();
    long passed = from.line();
    boolean unfinished = false;
    while (passed < line) {
      byte[] chunk = bytes(position, CHUNK_BYTES);
      if (chunk.length == 0) {
        return new Mark(position, passed + (unfinished ? 1 : 0));
      }
      Units units = encoding.units(chunk);
      int found = units.count(terminator, chunk.length);
      if (passed + found >= line) {
        return new Mark(position + after(units, (int) (line - passed)), line);
      }
      unfinished = !endsLine(units, chunk.length);
      passed += found;
      position += chunk.length;
    }
    return from;
  }

  /** The start of the last lines, found from the end, with how many of them there are. */
  Mark last(long lines) throws DiskException {
    int width = encoding.unitBytes();
    long first = encoding.bomLength();
    long end = size - size % width - width; // The final terminator starts no line.
    long passed = 0;
    for (int step = Encoding.HEAD_BYTES; end > first; step = CHUNK_BYTES) {
      long from = Math.max(first, end - step);
      Units units = encoding.units(bytes(from, (int) (end - from)));
      int at = units.end();
      while ((at = units.lastIndexOf(lineEnding.terminator(), at)) >= 0) {
        if (++passed == lines) {
          return new Mark(from + at + width, passed);
        }
      }
      end = from;
    }
    return new Mark(first, size > first ? passed + 1 : 0);
  }

  long countLines() throws DiskException {
    return forwardTo(Long.MAX_VALUE, start()).line();
  }

  /** The index after that many terminators, which must be there. */
  int after(Units units, int lines) {
    int at = 0;
    for (int i = 0; i < lines; i++) {
      at = units.indexOf(lineEnding.terminator(), at) + units.width();
    }
    return at;
  }

  boolean endsLine(Units units, int end) {
    return end >= units.width()
        && end <= units.end()
        && units.at(end - units.width()) == lineEnding.terminator();
  }
}
