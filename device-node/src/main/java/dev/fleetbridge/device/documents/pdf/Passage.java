package dev.fleetbridge.device.documents.pdf;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lines that were drawn one under the other: a paragraph, a column or a table. */
final class Passage {
  /** The largest step to a next line, and the one that parts paragraphs, in font sizes. */
  private static final float LINE_STEP = 2.6f;

  private static final float PARAGRAPH_STEP = 1.75f;

  /** How far a first line may be set in, in font sizes. */
  private static final float INDENT = 4;

  /** Lines of prose are longer than this, and labels and amounts shorter. */
  private static final int SHORT_LINE_CHARS = 28;

  private static final int TABLE_ROWS = 3;

  /** Two copies of a phrase are drawn at most this many phrases apart. */
  private static final int RECENT = 50;

  private final List<List<Phrase>> lines = new ArrayList<>();
  private float left = Float.MAX_VALUE;
  private float right = -Float.MAX_VALUE;
  private int chars;

  Passage(Phrase first) {
    lines.add(new ArrayList<>());
    put(first, lines.getLast());
  }

  /** False if the phrase does not go on from here. */
  boolean add(Phrase phrase) {
    Phrase last = lines.getLast().getFirst();
    if (!phrase.isLevelWith(last)) {
      float step = phrase.baseline() - last.baseline();
      if (step < 0
          || step > LINE_STEP * Math.max(last.size(), phrase.size())
          || phrase.left() > right
          || phrase.right() < left - INDENT * phrase.size()) {
        return false;
      }
      lines.add(new ArrayList<>());
    }
    put(phrase, lines.getLast());
    return true;
  }

  /** Takes in values that were drawn apart from their labels, or a table's next column. */
  boolean absorb(Passage other) {
    boolean tabular = other.isNarrow() && (isNarrow() || other.lines.size() >= TABLE_ROWS);
    if (!tabular
        || other.isAbove(this)
        || isAbove(other)
        || other.lines.stream().anyMatch(line -> levelWith(line) == null)) {
      return false;
    }
    other.lines.forEach(
        line -> line.forEach(phrase -> put(phrase, requireNonNull(levelWith(line)))));
    return true;
  }

  boolean isAbove(Passage other) {
    return bottom() < other.top()
        && !lines.getLast().getFirst().isLevelWith(other.lines.getFirst().getFirst());
  }

  boolean isLeftOf(Passage other) {
    return right <= other.left;
  }

  boolean isOneLine() {
    return lines.size() == 1;
  }

  boolean readsRightToLeft() {
    return Directions.isMostlyRightToLeft(lines.getFirst().getFirst().text());
  }

  float top() {
    return lines.getFirst().getFirst().baseline();
  }

  float bottom() {
    return lines.getLast().getFirst().baseline();
  }

  void appendTo(StringBuilder text) {
    Phrase above = null;
    for (List<Phrase> line : lines) {
      Phrase first = line.getFirst();
      if (above != null) {
        text.append(
            first.baseline() - above.baseline() > PARAGRAPH_STEP * first.size() ? "\n\n" : "\n");
      }
      text.append(textOf(line));
      above = first;
    }
  }

  private static String textOf(List<Phrase> line) {
    var text = new StringBuilder();
    Phrase before = null;
    for (Phrase phrase : line.stream().sorted(Comparator.comparingDouble(Phrase::left)).toList()) {
      text.append(before == null ? "" : before.gapTo(phrase)).append(phrase.text());
      before = phrase;
    }
    return Directions.asRead(text.toString().strip());
  }

  private boolean isNarrow() {
    return chars < SHORT_LINE_CHARS * lines.size();
  }

  private @Nullable List<Phrase> levelWith(List<Phrase> other) {
    return lines.stream()
        .filter(line -> line.getFirst().isLevelWith(other.getFirst()))
        .findFirst()
        .orElse(null);
  }

  private void put(Phrase phrase, List<Phrase> line) {
    if (line.subList(Math.max(0, line.size() - RECENT), line.size()).stream()
        .noneMatch(phrase::repeats)) {
      line.add(phrase);
      left = Math.min(left, phrase.left());
      right = Math.max(right, phrase.right());
      chars += phrase.text().length();
    }
  }
}
