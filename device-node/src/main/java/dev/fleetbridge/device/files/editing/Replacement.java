package dev.fleetbridge.device.files.editing;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.text.LineEnding;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Exact text replaced in a file.
 *
 * @param line of the first replacement, from 1
 */
public record Replacement(SavedText result, int count, int line) {
  private static final int MAX_COUNT = 100_000;
  private static final int NAMED_LINES = 10;

  /** Replaces every occurrence, of which there must be {@code expected} unless that is null. */
  public static Replacement in(
      SavedText text, String oldText, String newText, @Nullable Integer expected, int maxBytes) {
    String from = LineEnding.LF.toPlain(oldText);
    String to = LineEnding.LF.toPlain(newText);
    if (from.equals(to)) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "The old and the new text are the same, line endings aside.",
          "To change line endings, use write_file with mode=rewrite and line_endings.");
    }
    int[] wanted = text.unitsOf(from);
    int[] starts = Occurrences.anywhere(text, wanted, MAX_COUNT + 1);
    if (starts.length == 0) {
      throw NearMiss.refusal(text, from, "The text to replace");
    }
    if (starts.length > MAX_COUNT || (expected != null && starts.length != expected)) {
      throw wrongCount(text, starts, expected);
    }
    SavedText result = text.spliced(splices(text, starts, from, to), maxBytes);
    return new Replacement(result, starts.length, text.lineNumber(starts[0]));
  }

  /** What old and new text share at either end is left alone, with whatever endings it has. */
  private static List<SavedText.Splice> splices(
      SavedText text, int[] starts, String from, String to) {
    int head = sharedHead(from, to);
    int tail = sharedTail(from.substring(head), to.substring(head));
    int kept = text.unitsOf(from.substring(0, head)).length;
    int removed = text.unitsOf(from.substring(head, from.length() - tail)).length;
    String added = to.substring(head, to.length() - tail);
    var encoded = new EnumMap<LineEnding, byte[]>(LineEnding.class);
    var splices = new ArrayList<SavedText.Splice>();
    LineEnding ending = LineEnding.LF;
    int lineEnd = -1;
    for (int match : starts) {
      int start = text.step(match, kept);
      if (start >= lineEnd) {
        ending = text.endingAt(start);
        lineEnd = text.nextLine(start);
      }
      byte[] bytes =
          encoded.computeIfAbsent(ending, as -> text.encoding().encode(as.toSaved(added)));
      splices.add(new SavedText.Splice(start, text.step(start, removed), bytes));
    }
    return splices;
  }

  private static int sharedHead(String one, String other) {
    int length = 0;
    while (length < Math.min(one.length(), other.length())
        && one.codePointAt(length) == other.codePointAt(length)) {
      length = one.offsetByCodePoints(length, 1);
    }
    return length;
  }

  private static int sharedTail(String one, String other) {
    return sharedHead(
        new StringBuilder(one).reverse().toString(), new StringBuilder(other).reverse().toString());
  }

  private static Refusal wrongCount(SavedText text, int[] starts, @Nullable Integer expected) {
    String lines =
        IntStream.of(starts)
            .limit(NAMED_LINES)
            .mapToObj(start -> String.valueOf(text.lineNumber(start)))
            .collect(joining(", ", "", starts.length > NAMED_LINES ? ", …" : ""));
    return new Refusal(
        ErrorCode.MATCH_COUNT,
        "The text occurs %s times in %s (lines %s)%s, so nothing was changed."
            .formatted(
                starts.length > MAX_COUNT ? "more than " + MAX_COUNT : starts.length,
                text.path(),
                lines,
                expected == null ? "" : ", not " + expected),
        "Add the lines around it to make it unique, or say that every occurrence is meant.");
  }
}
