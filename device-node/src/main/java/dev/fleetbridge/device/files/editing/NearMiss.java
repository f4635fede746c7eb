package dev.fleetbridge.device.files.editing;

import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Shows the lines most like a text that was not found, in a few passes over the file. */
public final class NearMiss {
  private static final int SHOWN_LINES = 30;
  private static final int SHOWN_CHARS = 240;
  private static final int COMPARED_CHARS = 1000;
  private static final int CANDIDATES = 10_000;
  private static final int TELLING_UNITS = 5;

  private NearMiss() {}

  /** The refusal for a text that is not there, which the subject names. */
  public static Refusal refusal(SavedText text, String wanted, String subject) {
    return new Refusal(
        ErrorCode.NO_MATCH,
        subject + " is not in " + text.path() + ", so nothing was changed." + hint(text, wanted),
        "Copy the text exactly as the file has it, and try again.");
  }

  private static String hint(SavedText text, String wanted) {
    List<String> lines = wanted.lines().toList();
    int first = bySharedLines(text, lines);
    if (first >= 0) {
      return excerpt(text, first, lines);
    }
    Occurrences.Partial partial = Occurrences.longestStart(text, text.unitsOf(wanted));
    int line = text.lineNumber(partial.start());
    if (partial.length() >= TELLING_UNITS
        && text.lineAt(startOf(text, line - 1)).length() > SHOWN_CHARS) {
      String there = text.lineAt(partial.start());
      return "\nIts start is inside the long line %d (· is a space):\n…%s"
          .formatted(line, visible(there));
    }
    first = bySharedLetters(text, lines);
    return first < 0 ? " Nothing there is like it." : excerpt(text, first, lines);
  }

  private static int startOf(SavedText text, int lineIndex) {
    int at = text.start();
    for (int i = 0; i < lineIndex; i++) {
      at = text.nextLine(at);
    }
    return at;
  }

  /** The line at which most of the wanted lines fall into place, spacing and case aside. */
  private static int bySharedLines(SavedText text, List<String> wanted) {
    var indexOf = new HashMap<String, Integer>();
    for (int i = 0; i < wanted.size(); i++) {
      indexOf.putIfAbsent(essence(wanted.get(i)), i);
    }
    indexOf.remove("");
    var votes = new TreeMap<Integer, Integer>();
    int line = 0;
    for (int at = text.start(); at < text.end(); at = text.nextLine(at), line++) {
      String essence = essence(text.lineAt(at));
      Integer index = indexOf.get(essence);
      if (index != null) {
        votes.merge(Math.max(0, line - index), essence.length(), Integer::sum);
        if (votes.size() > CANDIDATES) {
          break;
        }
      }
    }
    int total = indexOf.keySet().stream().mapToInt(String::length).sum();
    return votes.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .filter(best -> best.getValue() * 4 >= total) // A shared brace says nothing.
        .map(Map.Entry::getKey)
        .orElse(-1);
  }

  /** The same, going by the letter pairs of the longest wanted line. */
  private static int bySharedLetters(SavedText text, List<String> wanted) {
    String longest = wanted.stream().max(Comparator.comparingInt(String::length)).orElse("");
    String probe = essence(longest);
    var countedOnLine = new HashMap<Integer, Integer>();
    IntStream.range(1, probe.length()).forEach(i -> countedOnLine.put(pairAt(probe, i), -1));
    double bestScore = countedOnLine.size() / 3.0;
    int best = -1;
    int line = 0;
    for (int at = text.start(); at < text.end(); at = text.nextLine(at), line++) {
      String essence = essence(text.lineAt(at));
      int shared = 0;
      for (int i = 1; i < essence.length(); i++) {
        Integer counted = countedOnLine.replace(pairAt(essence, i), line);
        shared += counted != null && counted != line ? 1 : 0;
      }
      double score = shared - Math.abs(essence.length() - probe.length()) / (10.0 * COMPARED_CHARS);
      score += essence.contains(probe) && !probe.isEmpty() ? 1 : 0;
      if (score > bestScore) {
        bestScore = score;
        best = Math.max(0, line - wanted.indexOf(longest));
      }
    }
    return best;
  }

  private static String excerpt(SavedText text, int first, List<String> wanted) {
    var shown = new StringBuilder("\nThe closest lines (· is a space, → a tab, ! differs):");
    int at = startOf(text, first);
    int count = 0;
    for (int i = 0; i < wanted.size() && at < text.end() && count < SHOWN_LINES; i++) {
      String line = text.lineAt(at);
      boolean same = line.equals(wanted.get(i));
      if (!same || wanted.size() <= SHOWN_LINES) {
        shown.append('\n').append(first + i + 1).append(same ? "  " : "! ").append(visible(line));
        count++;
      }
      at = text.nextLine(at);
    }
    return shown.toString();
  }

  private static String visible(String line) {
    var shown = new StringBuilder();
    line.codePoints().limit(SHOWN_CHARS).forEach(letter -> shown.append(visible(letter)));
    return shown + (line.length() > SHOWN_CHARS ? "…" : "");
  }

  private static String visible(int letter) {
    if (letter == ' ' || letter == '\t') {
      return letter == ' ' ? "·" : "→";
    }
    return switch (Character.getType(letter)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SPACE_SEPARATOR,
          Character.NON_SPACING_MARK ->
          "<U+%04X>".formatted(letter);
      default -> Character.toString(letter);
    };
  }

  private static String essence(String line) {
    String folded = PathRules.fold(line.substring(0, Math.min(line.length(), COMPARED_CHARS)));
    return folded.replace(" ", "").replace("\t", "");
  }

  private static int pairAt(String text, int second) {
    return text.charAt(second - 1) << 16 | text.charAt(second);
  }
}
