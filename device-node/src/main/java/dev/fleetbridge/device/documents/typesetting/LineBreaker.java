package dev.fleetbridge.device.documents.typesetting;

import dev.fleetbridge.device.documents.markdown.Span;
import java.text.Bidi;
import java.text.BreakIterator;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Breaks one paragraph into lines. */
final class LineBreaker {
  /** Hints that draw nothing: soft hyphens, and the choice between an emoji's two looks. */
  private static final Pattern HINTS = Pattern.compile("[\\u00AD\\uFE0E\\uFE0F\\uFEFF]");

  private static final Pattern LETTER = Pattern.compile("\\X");

  private final Fonts fonts;
  private final double size;
  private final double room;
  private final boolean rightToLeft;
  private final List<Line> lines = new ArrayList<>();
  private final List<Line.Word> line = new ArrayList<>();
  private double used;

  private LineBreaker(Fonts fonts, double size, double width, boolean rightToLeft) {
    this.fonts = fonts;
    this.size = size;
    this.rightToLeft = rightToLeft;
    room = width / size;
  }

  /** At least one line, which may be empty. */
  static List<Line> lines(List<Span> given, Fonts fonts, double size, double width) {
    List<Span> spans = given.stream().map(span -> span.saying(plain(span.text()))).toList();
    String text = Span.textOf(spans);
    var directions = new Bidi(text.replace('\n', ' '), Bidi.DIRECTION_DEFAULT_LEFT_TO_RIGHT);
    var breaker = new LineBreaker(fonts, size, width, !directions.baseIsLeftToRight());
    BitSet breaks = breaksIn(text);
    var unbroken = new ArrayList<Line.Word>();
    int start = 0;
    for (Span span : spans) {
      for (int end = start + span.text().length(); start < end; ) {
        int level = directions.getLevelAt(start);
        int stop = start + 1;
        while (stop < end
            && !breaks.get(stop)
            && directions.getLevelAt(stop) == level
            && kindOf(text.charAt(stop)) == kindOf(text.charAt(start))) {
          stop++;
        }
        if (text.charAt(start) != '\n') {
          unbroken.add(breaker.word(span.saying(text.substring(start, stop)), level));
        }
        if (breaks.get(stop)) {
          breaker.add(unbroken);
          unbroken.clear();
        }
        if (text.charAt(start) == '\n') {
          breaker.endLine();
        }
        start = stop;
      }
    }
    breaker.endLine();
    return breaker.lines;
  }

  private static String plain(String text) {
    return Normalizer.normalize(
        HINTS.matcher(text).replaceAll("").replace('\t', ' '), Normalizer.Form.NFC);
  }

  private static int kindOf(char letter) {
    return " \n".indexOf(letter);
  }

  private static BitSet breaksIn(String text) {
    var breaks = new BitSet();
    BreakIterator places = BreakIterator.getLineInstance(Locale.ROOT);
    places.setText(text);
    for (int at = places.next(); at != BreakIterator.DONE; at = places.next()) {
      breaks.set(at);
    }
    IntStream.range(0, text.length())
        .filter(at -> text.charAt(at) == '\n')
        .forEach(at -> breaks.set(at + 1));
    return breaks;
  }

  private Line.Word word(Span span, int level) {
    return new Line.Word(span, level, fonts.glyphsOf(span, level % 2 == 1));
  }

  /** What is wider than a whole line is broken between any two letters. */
  private void add(List<Line.Word> unbroken) {
    double width =
        unbroken.stream().filter(word -> !isSpace(word)).mapToDouble(Line.Word::width).sum();
    if (width <= room) {
      place(unbroken, width);
      return;
    }
    for (Line.Word word : unbroken) {
      LETTER
          .matcher(word.span().text())
          .results()
          .map(letter -> word(word.span().saying(letter.group()), word.level()))
          .forEach(letter -> place(List.of(letter), letter.width()));
    }
  }

  private void place(List<Line.Word> words, double width) {
    if (used + width > room && !line.isEmpty()) {
      endLine();
    }
    line.addAll(words);
    used += words.stream().mapToDouble(Line.Word::width).sum();
  }

  private void endLine() {
    while (!line.isEmpty() && isSpace(line.getLast())) {
      line.removeLast();
    }
    Line.Word[] words = line.toArray(Line.Word[]::new);
    byte[] levels = new byte[words.length];
    IntStream.range(0, words.length).forEach(i -> levels[i] = (byte) words[i].level());
    if (words.length > 0) {
      Bidi.reorderVisually(levels, 0, words, 0, words.length);
    }
    lines.add(new Line(List.of(words), size, rightToLeft));
    line.clear();
    used = 0;
  }

  private static boolean isSpace(Line.Word word) {
    return word.span().text().startsWith(" ");
  }
}
