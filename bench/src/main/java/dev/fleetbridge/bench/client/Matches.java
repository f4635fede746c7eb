package dev.fleetbridge.bench.client;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Search results as grep prints them, in a form in which two searchers' can be compared. */
public record Matches(List<String> sorted) {
  /** Each searcher cuts long lines in its own way, so those are compared by place alone. */
  private static final int LONG_LINE = 300;

  private static final Pattern LINE = Pattern.compile("(.*?:\\d+:)(.*)", Pattern.DOTALL);

  public static Matches of(Stream<String> lines) {
    return new Matches(lines.map(Matches::comparable).sorted().toList());
  }

  private static String comparable(String line) {
    Matcher parts = LINE.matcher(line);
    if (!parts.matches()) {
      return line;
    }
    String text = parts.group(2);
    boolean isCut = text.length() > LONG_LINE || text.startsWith("[Omitted long");
    return parts.group(1) + (isCut ? "" : text.stripTrailing());
  }

  public void mustEqual(Matches expected) {
    if (!equals(expected)) {
      throw new WrongReply(
          expected.sorted.size() + " matches, with " + expected.without(this),
          sorted.size() + " matches, with " + without(expected));
    }
  }

  private List<String> without(Matches other) {
    return sorted.stream().filter(line -> !other.sorted.contains(line)).limit(3).toList();
  }
}
