package dev.fleetbridge.device.files.reading;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.text.Encoding;
import dev.fleetbridge.device.text.Units;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;

/**
 * As many whole lines as fit in a reply, or else the part of one line that does.
 *
 * @param wholeLines how many lines end in it
 * @param cut whether the reply's size ended it
 */
record Page(
    String content, Encoding encoding, int bytes, int wholeLines, boolean endsInLine, boolean cut) {

  static Page at(TextFile text, long position, int maxLines, int maxChars) throws DiskException {
    char terminator = text.lineEnding().terminator();
    byte[] window = text.bytes(position, maxChars * text.encoding().unitBytes());
    Units units = text.encoding().units(window);
    Encoding encoding = text.encodingOf(window);
    int found = units.count(terminator, window.length);
    boolean cut = found < maxLines && position + window.length < text.size();
    int end;
    if (found >= maxLines) {
      end = text.after(units, maxLines);
    } else if (!cut) {
      end = window.length;
    } else if (found > 0) {
      end = units.lastIndexOf(terminator, window.length) + units.width();
    } else {
      end = lastWholeCharacter(window, units, encoding);
    }
    String content = text.lineEnding().toPlain(encoding.decode(window, 0, end));
    boolean endsInLine = end > 0 && !text.endsLine(units, end);
    return new Page(content, encoding, end, Math.min(found, maxLines), endsInLine, cut);
  }

  int lines() {
    return wholeLines + (endsInLine ? 1 : 0);
  }

  /** A CR at the cut is left for the next page, where its LF is. */
  private static int lastWholeCharacter(byte[] window, Units units, Encoding encoding) {
    ByteBuffer bytes = ByteBuffer.wrap(window);
    encoding
        .charset()
        .newDecoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .onUnmappableCharacter(CodingErrorAction.REPLACE)
        .decode(bytes, CharBuffer.allocate(window.length), false);
    int end = bytes.position();
    return end > units.width() && units.at(end - units.width()) == '\r' ? end - units.width() : end;
  }
}
