package dev.fleetbridge.device.files.patch;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.files.editing.NearMiss;
import dev.fleetbridge.device.files.editing.Occurrences;
import dev.fleetbridge.device.files.editing.SavedText;
import dev.fleetbridge.device.text.LineEnding;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * Applies one file's hunks. A hunk's old lines must be there exactly: at the line that it names, or
 * else at the only place that fits. Between several places it never guesses.
 */
final class Hunks {
  private final SavedText text;
  private final Effort effort;
  private final List<SavedText.Splice> splices = new ArrayList<>();
  private int cursor;
  private int cursorLine = 1;
  private int previousEnd;
  private int drift;

  private Hunks(SavedText text, Effort effort) {
    this.effort = effort;
    this.text = text;
    cursor = text.start();
    previousEnd = text.start();
  }

  /** A missing final newline is lent for the work, so that the last line is like any other. */
  static SavedText apply(SavedText original, List<Hunk> hunks, int maxBytes, Effort effort) {
    boolean finalNewline = original.startsLine(original.end());
    var work = new Hunks(finalNewline ? original : withFinalNewline(original), effort);
    for (int i = 0; i < hunks.size(); i++) {
      Hunk hunk = original.start() > 0 ? withoutBom(hunks.get(i)) : hunks.get(i);
      work.splice(hunk, work.locate(hunk, "Hunk " + (i + 1)));
      finalNewline = requireNonNullElse(hunk.finalNewline(), finalNewline);
    }
    SavedText result = work.text.spliced(work.ordered(), maxBytes);
    return finalNewline || result.end() == result.start() ? result : withoutFinalNewline(result);
  }

  /** The content of a file that the hunks create, exactly as they give it. */
  static String created(List<Hunk> hunks) {
    var content = new StringBuilder();
    for (Hunk hunk : hunks) {
      for (String line : hunk.lines()) {
        if (!line.startsWith("+") && !line.equals(" ")) {
          throw DiffParser.invalid("A new file's lines must all start with +.");
        }
        content.append(line, 1, line.length()).append('\n');
      }
      if (Objects.equals(hunk.finalNewline(), false)) {
        content.setLength(content.length() - 1);
      }
    }
    return content.toString();
  }

  private int locate(Hunk hunk, String name) {
    int[] wanted = text.unitsOf(hunk.oldText());
    Integer stated = hunk.oldStart();
    if (wanted.length == 0) {
      return insertionPoint(hunk, name);
    }
    if (stated != null) {
      for (int line : new int[] {stated + drift, stated}) {
        int position = startOf(line);
        if (position >= 0 && text.matchesAt(position, wanted)) {
          return position;
        }
      }
    }
    int position = search(hunk, wanted, name);
    drift = stated == null ? drift : text.lineNumber(position) - stated;
    return position;
  }

  private int insertionPoint(Hunk hunk, String name) {
    if (hunk.atEnd() || text.start() == text.end()) {
      return text.end();
    }
    int position = hunk.oldStart() == null ? -1 : startOf(hunk.oldStart() + drift + 1);
    if (position < 0) {
      throw DiffParser.invalid(
          "%s for %s has no context lines, and names no line that exists."
              .formatted(name, text.path()));
    }
    return position;
  }

  private int search(Hunk hunk, int[] wanted, String name) {
    effort.spend(text.end(), text.path());
    int[] all = Occurrences.atLineStarts(text, wanted, text.start(), 2);
    if (all.length == 0) {
      throw NearMiss.refusal(
          text, hunk.oldText(), "The old text of " + name.toLowerCase(Locale.ROOT));
    }
    int anchor = anchorOf(hunk);
    if (all.length == 1) {
      // Git's heading is only a label. Without line numbers, it is what says where the hunk goes.
      if (hunk.oldStart() == null && text.step(all[0], wanted.length) <= anchor) {
        throw new Refusal(
            ErrorCode.NO_MATCH,
            "%s fits %s only at line %d, above its %s, so nothing was changed."
                .formatted(name, text.path(), text.lineNumber(all[0]), Names.quote(hunk.anchor())),
            "Read the file again, and correct the hunk or the text after its @@.");
      }
      return all[0];
    }
    int[] later =
        Occurrences.atLineStarts(
            text, wanted, Math.max(anchor, previousEnd), hunk.atEnd() ? Integer.MAX_VALUE : 2);
    if (later.length == 1 || (later.length > 1 && (anchor >= 0 || hunk.atEnd()))) {
      return later[hunk.atEnd() ? later.length - 1 : 0];
    }
    throw new Refusal(
        ErrorCode.MATCH_COUNT,
        "%s fits %s at line %d and at line %d, and names neither, so nothing was changed."
            .formatted(name, text.path(), text.lineNumber(all[0]), text.lineNumber(all[1])),
        "Give it more context lines, or its right line number.");
  }

  /** The only line that starts as the hunk's header says, or -1. */
  private int anchorOf(Hunk hunk) {
    int found = -1;
    for (int at = text.start();
        at < text.end() && !hunk.anchor().isEmpty();
        at = text.nextLine(at)) {
      if (text.lineAt(at).strip().startsWith(hunk.anchor())) {
        if (found >= 0) {
          return -1;
        }
        found = at;
      }
    }
    return found;
  }

  /** Where a line starts, or -1. Hunks mostly come in order, so the walk goes on from the last. */
  private int startOf(int line) {
    int from = cursor;
    while (cursorLine > Math.max(line, 1)) {
      do {
        cursor = text.step(cursor, -1);
      } while (!text.startsLine(cursor));
      cursorLine--;
    }
    for (; cursorLine < line && cursor < text.end(); cursorLine++) {
      cursor = text.nextLine(cursor);
    }
    effort.spend(Math.abs(cursor - from), text.path());
    return cursorLine == line ? cursor : -1;
  }

  private void splice(Hunk hunk, int start) {
    int at = start;
    LineEnding ending = text.endingAt(start);
    for (String line : hunk.lines()) {
      if (line.startsWith("+")) {
        byte[] added = text.encoding().encode(ending.toSaved(Hunk.textOf(line) + "\n"));
        splices.add(new SavedText.Splice(at, at, added));
        continue;
      }
      ending = text.endingAt(at);
      int next = text.nextLine(at);
      if (line.startsWith("-")) {
        splices.add(new SavedText.Splice(at, next, new byte[0]));
      }
      at = next;
    }
    previousEnd = at;
  }

  private List<SavedText.Splice> ordered() {
    splices.sort(
        Comparator.comparingInt(SavedText.Splice::start).thenComparingInt(SavedText.Splice::end));
    for (int i = 1; i < splices.size(); i++) {
      if (splices.get(i).start() < splices.get(i - 1).end()) {
        throw DiffParser.invalid(
            "Two hunks change line %d of %s."
                .formatted(text.lineNumber(splices.get(i).start()), text.path()));
      }
    }
    return splices;
  }

  /** Git shows a byte order mark as part of the first line. */
  private static Hunk withoutBom(Hunk hunk) {
    List<String> lines =
        hunk.lines().stream()
            .map(line -> line.startsWith("\uFEFF", 1) ? line.charAt(0) + line.substring(2) : line)
            .toList();
    return new Hunk(hunk.oldStart(), hunk.anchor(), lines, hunk.finalNewline(), hunk.atEnd());
  }

  private static SavedText withFinalNewline(SavedText text) {
    byte[] newline = text.encoding().encode(text.endingAt(text.end()).toSaved("\n"));
    return text.spliced(
        List.of(new SavedText.Splice(text.end(), text.end(), newline)), Integer.MAX_VALUE);
  }

  private static SavedText withoutFinalNewline(SavedText text) {
    var cut = new SavedText.Splice(text.step(text.end(), -1), text.end(), new byte[0]);
    return text.spliced(List.of(cut), Integer.MAX_VALUE);
  }
}
