package dev.fleetbridge.device.processes.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Output as a terminal would leave it: colours gone, and a line that was drawn many times shown as
 * it was drawn last. It follows the cursor along and between lines, but has no screen to clear.
 */
public final class PlainText {
  private static final char ESCAPE = 0x1b;
  private static final char BELL = 0x07;

  /** A cursor move may skip this many cells, so that a few bytes cannot make much text. */
  private static final int MAX_GAP = 16;

  private static final Pattern SEQUENCE =
      Pattern.compile(
          "\\[([0-?]*+)[ -/]*+([@-~])|[\\]P_^][^\\a\\e\\n]*+(?:\\a|\\e\\\\)?|[ -/]*+[0-~]");

  private final List<StringBuilder> lines = new ArrayList<>(List.of(new StringBuilder()));
  private int row;
  private int column;

  private PlainText() {}

  static String of(byte[] bytes, int from, int to) {
    return of(new String(bytes, from, to - from, UTF_8));
  }

  public static String of(String output) {
    if (output.chars().allMatch(c -> c >= ' ' || c == '\n' || c == '\t')) {
      return output;
    }
    var text = new PlainText();
    Matcher sequence = SEQUENCE.matcher(output);
    for (int at = 0; at < output.length(); ) {
      char c = output.charAt(at++);
      if (c != ESCAPE) {
        text.type(c);
      } else if (sequence.region(at, output.length()).lookingAt()) {
        at = sequence.end();
        if (sequence.group(2) != null) {
          text.control(sequence.group(2).charAt(0), sequence.group(1));
        }
      }
    }
    // Overwriting half of a surrogate pair leaves the other half, which the round trip replaces.
    return new String(String.join("\n", text.lines).getBytes(UTF_8), UTF_8);
  }

  private void type(char c) {
    switch (c) {
      case '\n' -> moveTo(row + 1, 0);
      case '\r' -> column = 0;
      case '\b' -> moveTo(row, column - 1);
      case BELL, '\u000e', '\u000f' -> {}
      // Others, such as the NULs of `find -print0`, become their visible symbols.
      default -> put(c < ' ' && c != '\t' ? (char) ('␀' + c) : c);
    }
  }

  private void put(char c) {
    StringBuilder line = lines.get(row);
    column = Math.min(column, line.length() + MAX_GAP);
    if (column < line.length()) {
      line.setCharAt(column, c);
    } else {
      line.repeat(' ', column - line.length()).append(c);
    }
    column++;
  }

  private void control(char command, String parameters) {
    int number = parameters.matches("\\d{1,4}") ? Integer.parseInt(parameters) : 0;
    int count = Math.max(1, number);
    StringBuilder line = lines.get(row);
    switch (command) {
      case 'A' -> moveTo(row - count, column);
      case 'B' -> moveTo(row + count, column);
      case 'C' -> moveTo(row, column + count);
      case 'D' -> moveTo(row, column - count);
      case 'F' -> moveTo(row - count, 0);
      case 'G' -> moveTo(row, count - 1);
      case 'H', 'f', 'd' -> moveTo(line.isEmpty() ? row : lines.size(), 0);
      case 'K' ->
          line.setLength(
              number == 0
                  ? Math.min(column, line.length())
                  : number == 1 && column < line.length() ? line.length() : 0);
      case 'J' -> {
        if (number == 0) {
          line.setLength(Math.min(column, line.length()));
          lines.subList(row + 1, lines.size()).clear();
        }
      }
      default -> {}
    }
  }

  private void moveTo(int wantedRow, int wantedColumn) {
    row = Math.clamp(wantedRow, 0, lines.size());
    column = Math.max(0, wantedColumn);
    if (row == lines.size()) {
      lines.add(new StringBuilder());
    }
  }
}
