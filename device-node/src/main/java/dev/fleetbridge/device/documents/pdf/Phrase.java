package dev.fleetbridge.device.documents.pdf;

/**
 * Glyphs that follow each other without a gap on one baseline, from left to right. Its x runs along
 * the text and its y down the page, whichever way the text is turned.
 */
final class Phrase {
  /** Gaps, as shares of the font size: one that parts words, and one that parts table cells. */
  private static final float WORD_GAP = 0.16f;

  private static final float CELL_GAP = 0.9f;

  private final StringBuilder text = new StringBuilder();
  private final int degrees;
  private final float left;
  private final float baseline;
  private float size;
  private float right;
  private float lastX;
  private String last = "";

  Phrase(int degrees, float x, float baseline, float size) {
    this.degrees = degrees;
    this.baseline = baseline;
    this.size = size;
    left = x;
    right = x;
  }

  /** False if the glyph belongs elsewhere. */
  boolean add(String letters, int turn, float x, float y, float advance, float glyphSize) {
    float scale = Math.max(size, glyphSize);
    float gap = x - right;
    if (turn != degrees
        || Math.abs(y - baseline) > scale / 2
        || gap > WORD_GAP * scale
        || gap < -scale) {
      return false;
    }
    if (letters.equals(last) && Math.abs(x - lastX) < advance / 4) {
      return true; // Struck twice, to look bold.
    }
    if (gap < -scale / 2 && advance > 0 && x < lastX) {
      return false;
    }

    text.append(letters);
    last = letters;
    lastX = x;
    right = Math.max(right, x + advance);
    size = scale;
    return true;
  }

  /** What stands between this and the next phrase on its line. */
  String gapTo(Phrase next) {
    float gap = next.left - right;
    if (gap > CELL_GAP * size) {
      return "\t";
    }
    return gap > WORD_GAP * size && !last.equals(" ") && next.text.charAt(0) != ' ' ? " " : "";
  }

  boolean repeats(Phrase other) {
    return Math.abs(left - other.left) < size / 10 && text.compareTo(other.text) == 0;
  }

  boolean isLevelWith(Phrase other) {
    return Math.abs(baseline - other.baseline) <= Math.max(size, other.size) / 2;
  }

  CharSequence text() {
    return text;
  }

  int degrees() {
    return degrees;
  }

  float left() {
    return left;
  }

  float right() {
    return right;
  }

  float baseline() {
    return baseline;
  }

  float size() {
    return size;
  }
}
