package dev.fleetbridge.device.files.editing;

import dev.fleetbridge.device.text.Encoding;
import dev.fleetbridge.device.text.LineEnding;
import org.jspecify.annotations.Nullable;

/**
 * How a caller's text is to be saved.
 *
 * @param lineEnding null to keep the text's own
 */
record Style(Encoding encoding, @Nullable LineEnding lineEnding) {
  static final Style NEW_FILE = new Style(Encoding.PLAIN_UTF_8, null);

  /** An LF file takes text as it comes, since a CR in it can only be meant. */
  static Style of(Encoding encoding, LineEnding found) {
    return new Style(encoding, found == LineEnding.LF ? null : found);
  }

  byte[] part(String text) {
    return encoding.encode(lineEnding == null ? text : lineEnding.toSaved(text));
  }

  byte[] wholeFile(String text) {
    boolean needsMark = encoding.bomLength() > 0 && !text.startsWith("\uFEFF");
    return part(needsMark ? "\uFEFF" + text : text);
  }
}
