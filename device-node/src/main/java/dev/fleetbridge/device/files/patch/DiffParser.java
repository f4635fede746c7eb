package dev.fleetbridge.device.files.patch;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.files.ApplyPatch;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a unified diff, or the {@code *** Begin Patch} form. Models miscount lines and wrap diffs
 * in prose, so counts are only a hint. What could be a change is never skipped as prose.
 */
final class DiffParser {
  private static final Pattern RANGES =
      Pattern.compile("@@ *-(\\d{1,9})(?:,(\\d{1,9}))? +\\+\\d+(?:,(\\d{1,9}))? *(?:@@)?(.*)");
  private static final Pattern STARTS_FILE =
      Pattern.compile("diff --git .*|\\*\\*\\* (Add|Update|Delete) File: .*", Pattern.DOTALL);

  private static final Pattern FILLER = Pattern.compile("|\\*\\*\\* End of File|diff .*|```\\w+");
  private static final Pattern MOVE = Pattern.compile("(rename|copy) from .+", Pattern.DOTALL);

  private final List<String> lines;
  private final List<FileDiff> files = new ArrayList<>();
  private DiffHeader file = new DiffHeader();
  private int at;

  /** Whether the last hunk has surely ended, so that a line such as "- note" is prose. */
  private boolean inProse = true;

  /** Whether the lines are in the {@code ***} form, which has no prose. */
  private boolean inEnvelope;

  private DiffParser(String diff) {
    String text = diff.startsWith("\uFEFF") ? diff.substring(1) : diff;
    boolean savedWithCrlf = !Pattern.compile("(?<!\r)\n").matcher(text).find();
    lines = List.of((savedWithCrlf ? text.replace("\r\n", "\n") : text).split("\n", -1));
  }

  static List<FileDiff> parse(String diff) {
    var parser = new DiffParser(diff);
    while (parser.at < parser.lines.size()) {
      parser.next();
    }
    parser.finishFile();
    if (parser.files.isEmpty()) {
      throw invalid("It names no file.");
    }
    return parser.files;
  }

  static Refusal invalid(String reason) {
    return new Refusal(
        ErrorCode.INVALID_PATCH,
        "The diff cannot be applied, so nothing was changed. " + reason,
        "Give `--- a/path`, `+++ b/path` and `@@` hunks whose lines start with a space, - or +;"
            + " or use operations.");
  }

  private void next() {
    String line = lines.get(at);
    boolean names = line.startsWith("--- ") && startsWith(at + 1, "+++ ");
    Matcher move = MOVE.matcher(line);
    boolean moves = move.matches() && startsWith(at + 1, move.group(1) + " to ");
    if (STARTS_FILE.matcher(line).matches()
        || (names && file.hasNames())
        || (moves && file.hasWork())) {
      finishFile();
    }
    if (line.startsWith("GIT binary patch") || line.startsWith("Binary files ")) {
      throw invalid("Line " + (at + 1) + " is for a binary file.");
    }
    if (line.startsWith("@@")) {
      hunk(lines.get(at++).stripTrailing());
    } else if (names || moves) {
      file.accept(lines.get(at++));
      file.accept(lines.get(at++));
      inProse = false;
      inEnvelope = false;
    } else if (!DiffHeader.comesInPairs(line) && file.accept(line)) {
      at++;
      inProse = line.startsWith("diff --git");
      inEnvelope = line.startsWith("***");
      if (line.startsWith("***")
          && (startsWith(at, " ") || (at < lines.size() && isChange(lines.get(at))))) {
        hunk("@@"); // This form may leave out a file's first @@.
      }
    } else {
      skip(line.stripTrailing());
    }
  }

  /** Passes over a line that belongs to no header and no hunk, unless it could be meant for one. */
  private void skip(String line) {
    boolean isSignature = line.equals("--") && !file.hasNames();
    if (isSignature || line.equals("```") || line.startsWith("*** End Patch")) {
      inProse = true;
      inEnvelope = false;
    } else if (line.startsWith("*** Begin Patch")) {
      inEnvelope = true;
    } else if (isChange(line) && !inProse) {
      throw invalid(
          "Line "
              + (at + 1)
              + " is a change outside any hunk. A line before it may lack its leading space.");
    } else if ((inEnvelope || (file.isNew() && !inProse)) && !FILLER.matcher(line).matches()) {
      throw invalid("Line " + (at + 1) + " is no known header, and lacks a leading space, - or +.");
    }
    at++;
  }

  private void hunk(String header) {
    if (file.isEmpty()) {
      throw invalid("The hunk at line " + at + " comes before any file name.");
    }
    Matcher ranges = RANGES.matcher(header);
    boolean numbered = ranges.matches();
    int oldLeft = numbered ? Integer.parseInt(requireNonNullElse(ranges.group(2), "1")) : -1;
    int newLeft = numbered ? Integer.parseInt(requireNonNullElse(ranges.group(3), "1")) : -1;
    var body = new ArrayList<String>();
    Boolean finalNewline = null;
    int solid = 0;
    for (; continuesHunk(oldLeft, newLeft); at++) {
      String line = lines.get(at);
      if (line.startsWith("\\")) {
        finalNewline = solid > 0 && body.getLast().startsWith("-") && finalNewline == null;
        continue;
      }
      boolean bare = line.isEmpty() || line.equals("\r");
      boolean counted = oldLeft > 0 && newLeft > 0 && at + 1 < lines.size();
      body.add(bare ? " " : line);
      solid = bare && !(counted && oldLeft == 1 && newLeft == 1) ? solid : body.size();
      oldLeft -= line.startsWith("+") ? 0 : 1;
      newLeft -= line.startsWith("-") ? 0 : 1;
    }
    int gap = body.size() - solid;
    inProse = oldLeft + gap == 0 && newLeft + gap == 0;
    String anchor = numbered ? ranges.group(4) : header.replace("@@", "").replace("...", "");
    Integer start = numbered ? Integer.valueOf(ranges.group(1)) : null;
    if (solid > 0) {
      file.add(
          new Hunk(
              start,
              anchor.strip(),
              body.subList(0, solid),
              finalNewline,
              startsWith(at, "*** End of File")));
    }
  }

  private boolean continuesHunk(int oldLeft, int newLeft) {
    if (at >= lines.size()) {
      return false;
    }
    String line = lines.get(at);
    boolean isSignature = line.equals("-- ") && oldLeft == 0 && newLeft == 0;
    boolean isLastPair = oldLeft == 1 && newLeft == 1; // "-- x" removed and "++ y" added.
    boolean namesFile =
        line.startsWith("--- ")
            && startsWith(at + 1, "+++ ")
            && (startsWith(at + 2, "@@") ? !isLastPair || looksLikeNames() : oldLeft <= 0);
    return !isSignature && !namesFile && (line.isEmpty() || " -+\\\r".indexOf(line.charAt(0)) >= 0);
  }

  private boolean looksLikeNames() {
    return startsWith(at, "--- a/")
        || startsWith(at + 1, "+++ b/")
        || lines.get(at).substring(4).equals(lines.get(at + 1).substring(4));
  }

  private void finishFile() {
    if (!file.isEmpty()) {
      files.add(file.toDiff());
      file = new DiffHeader();
    }
    if (files.size() > ApplyPatch.MAX_OPERATIONS) {
      throw invalid("It has more than " + ApplyPatch.MAX_OPERATIONS + " files.");
    }
  }

  private boolean startsWith(int index, String prefix) {
    return index < lines.size() && lines.get(index).startsWith(prefix);
  }

  private static boolean isChange(String line) {
    return line.startsWith("+") || line.startsWith("-");
  }
}
