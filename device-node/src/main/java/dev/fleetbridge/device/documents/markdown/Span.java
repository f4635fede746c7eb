package dev.fleetbridge.device.documents.markdown;

import static java.util.stream.Collectors.joining;

import java.text.Bidi;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Text in one style. A line break is a span of its own. */
public record Span(String text, Set<Mark> marks, @Nullable String link) {
  /** The ways in which text can stand out. */
  public enum Mark {
    BOLD,
    ITALIC,
    STRUCK,
    CODE
  }

  public static Span plain(String text) {
    return new Span(text, Set.of(), null);
  }

  public static String textOf(List<Span> spans) {
    return spans.stream().map(Span::text).collect(joining());
  }

  public static boolean readsRightToLeft(List<Span> spans) {
    return !new Bidi(textOf(spans), Bidi.DIRECTION_DEFAULT_LEFT_TO_RIGHT).baseIsLeftToRight();
  }

  public static List<Span> bold(List<Span> spans) {
    return spans.stream().map(span -> span.with(Mark.BOLD)).toList();
  }

  public boolean has(Mark mark) {
    return marks.contains(mark);
  }

  public Span with(Mark mark) {
    Set<Mark> more = EnumSet.of(mark);
    more.addAll(marks);
    return new Span(text, more, link);
  }

  public Span saying(String other) {
    return new Span(other, marks, link);
  }

  Span linkedTo(String address) {
    return new Span(text, marks, address);
  }
}
