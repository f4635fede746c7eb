package dev.fleetbridge.device.documents.typesetting;

import dev.fleetbridge.device.documents.markdown.Span;
import java.util.List;

/** Words from left to right, at one size. */
record Line(List<Word> words, double size, boolean rightToLeft) {
  /**
   * A word, a part of one, or spaces.
   *
   * @param level its depth in the bidirectional algorithm
   */
  record Word(Span span, int level, List<Glyphs> glyphs) {
    double width() {
      return glyphs.stream().mapToDouble(Glyphs::width).sum();
    }
  }

  double width() {
    return size * words.stream().mapToDouble(Word::width).sum();
  }
}
