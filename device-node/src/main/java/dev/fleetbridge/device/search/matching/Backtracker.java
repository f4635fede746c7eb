package dev.fleetbridge.device.search.matching;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs look-around and back-references on {@code java.util.regex}. That can take exponential time
 * and ignores interrupts, so it reads the line through a view that passes a checkpoint.
 */
final class Backtracker implements Engine {
  /** Always true. With transparent bounds it asks the line for its length. */
  private static final String CHECK = "(?=)";

  private final WatchedLine line;
  private final Matcher matcher;

  Backtracker(Pattern pattern, Runnable checkpoint) {
    line = new WatchedLine(checkpoint);
    matcher = pattern.matcher(line).useTransparentBounds(true);
  }

  /** Adds a check at each fork, since a pattern such as {@code (|)(|)(|)} never reads the line. */
  static Pattern compile(String source, BitSet forks, boolean anyCase) {
    var checked = new StringBuilder(source);
    for (int at = forks.length() - 1; at >= 0; at = forks.previousSetBit(at - 1)) {
      checked.insert(at, CHECK);
    }
    return Dialect.compile(checked.toString(), anyCase);
  }

  @Override
  public int find(byte[] text, int from, int to) {
    for (int start = from; start < to; ) {
      int end = Words.lineEnd(text, start, to);
      int length = end > start && text[end - 1] == '\r' ? end - start - 1 : end - start;
      line.text = new String(text, start, length, UTF_8);
      String before = matcher.reset().find() ? line.text.substring(0, matcher.start()) : null;
      line.text = ""; // It may be large.
      if (before != null) {
        return start + Math.min(before.getBytes(UTF_8).length, length);
      }
      start = end + 1;
    }
    return -1;
  }

  private static final class WatchedLine implements CharSequence {
    private static final int READS_PER_CHECK = 4096;

    private final Runnable checkpoint;
    private String text = "";
    private int reads;

    WatchedLine(Runnable checkpoint) {
      this.checkpoint = checkpoint;
    }

    @Override
    public char charAt(int index) {
      count();
      return text.charAt(index);
    }

    @Override
    public int length() {
      count();
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }

    private void count() {
      if (++reads % READS_PER_CHECK == 0) {
        checkpoint.run();
      }
    }
  }
}
