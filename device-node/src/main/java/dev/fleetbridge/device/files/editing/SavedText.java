package dev.fleetbridge.device.files.editing;

import dev.fleetbridge.device.files.reading.Binaries;
import dev.fleetbridge.device.text.Encoding;
import dev.fleetbridge.device.text.LineEnding;
import dev.fleetbridge.device.text.Units;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A text file's bytes. It is searched and changed in place, never decoded and encoded again, so
 * every byte outside a change stays what it was. A CRLF counts as one character, equal to LF.
 */
public final class SavedText {
  private static final int MAX_DECODED_BYTES = 64 * 1024;

  private final Path path;
  private final byte[] bytes;
  private final Encoding encoding;
  private final Units units;
  private final LineEnding lineEnding;
  private @Nullable BitSet characterStarts;

  /** Replaces the bytes from start to end. */
  @SuppressWarnings("ArrayRecordComponent") // Splices are never compared.
  public record Splice(int start, int end, byte[] bytes) {}

  public SavedText(Path path, byte[] bytes, Encoding encoding) {
    this.path = path;
    this.bytes = bytes;
    this.encoding = encoding;
    units = encoding.units(bytes);
    lineEnding = units.lineEnding();
  }

  /** The bytes as text in the named or else the detected encoding. A binary file is refused. */
  public static SavedText of(Path path, byte[] bytes, @Nullable String encodingName) {
    Encoding encoding = Encoding.of(bytes, encodingName);
    if (encoding == null) {
      throw Binaries.notText(path);
    }
    return new SavedText(path, bytes, encoding);
  }

  public Path path() {
    return path;
  }

  public byte[] bytes() {
    return bytes;
  }

  public Encoding encoding() {
    return encoding;
  }

  public int start() {
    return encoding.bomLength();
  }

  public int end() {
    return units.end();
  }

  /** The same file with other text, saved the same way. */
  public SavedText rewritten(String text) {
    var style = Style.of(encoding, lineEnding);
    return new SavedText(path, style.wholeFile(text), encoding);
  }

  /** The code units that stand for this text here. */
  public int[] unitsOf(String text) {
    Units encoded = encoding.units(encoding.encode(LineEnding.LF.toPlain(text)));
    int[] all = new int[encoded.end() / encoded.width()];
    Arrays.setAll(all, i -> encoded.at(i * encoded.width()));
    return all;
  }

  /** The unit at a position, with any line ending as LF. */
  int unitAt(int position) {
    int unit = units.at(position);
    return unit == '\r' && (lineEnding == LineEnding.CR || isCrlf(position)) ? '\n' : unit;
  }

  /** The position that many units later, or earlier if the count is negative. */
  public int step(int position, int count) {
    int width = units.width();
    int at = position;
    for (int i = 0; i < count; i++) {
      at += isCrlf(at) ? 2 * width : width;
    }
    for (int i = 0; i > count; i--) {
      at -= at >= 2 * width && isCrlf(at - 2 * width) ? 2 * width : width;
    }
    return at;
  }

  public boolean matchesAt(int position, int[] wanted) {
    int at = position;
    for (int unit : wanted) {
      if (at >= end() || unitAt(at) != unit) {
        return false;
      }
      at = step(at, 1);
    }
    return true;
  }

  public boolean startsLine(int position) {
    return position == start() || units.at(position - units.width()) == lineEnding.terminator();
  }

  /** The start of the next line, or the end of the text. */
  public int nextLine(int position) {
    int found = units.indexOf(lineEnding.terminator(), position);
    return found < 0 ? end() : found + units.width();
  }

  /** The rest of the line from here, without its ending. A huge one is cut. */
  public String lineAt(int position) {
    int end = Math.min(nextLine(position), position + MAX_DECODED_BYTES);
    String line = lineEnding.toPlain(encoding.decode(bytes, position, end));
    return line.endsWith("\n") ? line.substring(0, line.length() - 1) : line;
  }

  /** The number of the line that holds a position, from 1. */
  public int lineNumber(int position) {
    return units.count(lineEnding.terminator(), position) + 1;
  }

  /** The ending of the line that holds a position, or else of the last line that has one. */
  public LineEnding endingAt(int position) {
    int feed = lineEnding == LineEnding.CR ? -1 : units.indexOf('\n', position);
    int nearest = feed >= 0 ? feed : units.lastIndexOf('\n', position);
    if (nearest < 0) {
      return lineEnding;
    }
    return nearest > 0 && isCrlf(nearest - units.width()) ? LineEnding.CRLF : LineEnding.LF;
  }

  /** In Shift JIS and its kin, the second byte of a character can look like an ASCII letter. */
  boolean startsCharacter(int position) {
    if (encoding.isUnicode() || encoding.charset().newEncoder().maxBytesPerChar() == 1) {
      return true;
    }
    if (characterStarts == null) {
      characterStarts = findCharacterStarts();
    }
    return characterStarts.get(position);
  }

  /** The text with these splices made. They are in order and do not overlap. */
  public SavedText spliced(List<Splice> splices, int maxBytes) {
    long size = bytes.length;
    for (Splice splice : splices) {
      size += splice.bytes().length - (splice.end() - splice.start());
    }
    if (size > maxBytes) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "%s would grow to %d bytes; the limit for an edit is %d.".formatted(path, size, maxBytes),
          "Its owner can raise filesystem.max_edit_bytes.");
    }
    ByteBuffer result = ByteBuffer.allocate((int) size);
    int copied = 0;
    for (Splice splice : splices) {
      result.put(bytes, copied, splice.start() - copied).put(splice.bytes());
      copied = splice.end();
    }
    return new SavedText(path, result.put(bytes, copied, bytes.length - copied).array(), encoding);
  }

  private boolean isCrlf(int position) {
    int next = position + units.width();
    return units.at(position) == '\r' && next < end() && units.at(next) == '\n';
  }

  private BitSet findCharacterStarts() {
    CharsetDecoder decoder =
        encoding
            .charset()
            .newDecoder()
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE);
    var starts = new BitSet(bytes.length);
    ByteBuffer rest = ByteBuffer.wrap(bytes);
    CharBuffer one = CharBuffer.allocate(2);
    while (rest.hasRemaining()) {
      starts.set(rest.position());
      decoder.decode(rest, one.clear().limit(1), true);
      if (one.position() == 0) { // It takes a surrogate pair.
        decoder.decode(rest, one.clear(), true);
      }
    }
    return starts;
  }
}
