package dev.fleetbridge.device.documents.paging;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * As much of a text as fits.
 *
 * @param next the offset of the rest, if any is left
 */
public record Slice(String text, @Nullable Integer next) {
  /** It ends after a line if one ends in its second half, and never within a character. */
  public static Slice of(String whole, int offset, int room) {
    if (offset > whole.length()) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "'offset' is %d, but the text has %d characters.".formatted(offset, whole.length()),
          "Pass the offset that the last reply gave, or leave it out.");
    }
    int start = boundary(whole, offset);
    int end = boundary(whole, (int) Math.min(whole.length(), (long) start + room));
    if (end == whole.length()) {
      return new Slice(whole.substring(start), null);
    }
    int lineEnd = whole.lastIndexOf('\n', end - 1) + 1;
    int cut = lineEnd > start + room / 2 ? lineEnd : end;
    return new Slice(whole.substring(start, cut), cut);
  }

  static int boundary(String text, int index) {
    return index < text.length() && Character.isLowSurrogate(text.charAt(index))
        ? index + 1
        : index;
  }
}
