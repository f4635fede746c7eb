package dev.fleetbridge.device.repo.git;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.repo.GitDiff;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a diff of git's changes. */
public record Patch(String text, int hiddenFiles) {
  private static final Pattern HUNK = Pattern.compile("(@{2,}) [^+]*\\+(\\d+)");

  private static final Pattern BINARY =
      Pattern.compile("(?md)^Binary files .* and (\"?b/.*) differ$");

  /** Hears of a line that a patch adds. */
  public interface Added {
    void line(String path, int number, String text);
  }

  /** How much it changes. */
  public record Size(int files, int added, int removed) {}

  /** Goes through it. A conflict's diff has one column of marks for each side. */
  public Size read(Added listener) {
    int files = 0;
    int added = 0;
    int removed = 0;
    int columns = 0;
    int number = 0;
    String path = "";
    for (String line : lines()) {
      Matcher hunk = line.startsWith("@@") ? HUNK.matcher(line) : null;
      if (line.startsWith("diff --")) {
        files++;
        columns = 0;
      } else if (hunk != null && hunk.lookingAt()) {
        columns = hunk.group(1).length() - 1;
        number = Integer.parseInt(hunk.group(2));
      } else if (columns == 0) {
        path = line.startsWith("+++ ") ? pathOf(line.substring("+++ ".length())) : path;
      } else if (line.length() >= columns && !line.startsWith("\\")) {
        String marks = line.substring(0, columns);
        if (marks.contains("+")) {
          added++;
          listener.line(path, number, line.substring(columns));
        }
        removed += marks.contains("-") ? 1 : 0;
        number += marks.contains("-") ? 0 : 1;
      }
    }
    return new Size(files, added, removed);
  }

  /** The added or changed files whose lines git left out, since it takes them for binary. */
  public List<String> binaryPaths() {
    return BINARY.matcher(text).results().map(match -> pathOf(match.group(1))).toList();
  }

  /** As many lines from an offset as fit in a reply. */
  GitDiff.Result page(Path top, int offset) {
    List<String> lines = lines();
    if (offset > lines.size()) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "The diff has only " + Wording.count(lines.size(), "line") + ".",
          "Use an offset from an earlier reply, or none.");
    }
    int room = Limits.REPLY_CHARS - top.toString().length() - 200;
    var page = new StringBuilder();
    int next = offset;
    while (next < lines.size()
        && (next == offset || page.length() + lines.get(next).length() < room)) {
      page.append(Wording.cut(lines.get(next++), room)).append('\n');
    }
    Size size = read((_, _, _) -> {});
    return new GitDiff.Result(
        top.toString(),
        size.files(),
        size.added(),
        size.removed(),
        hiddenFiles,
        page.toString(),
        next < lines.size() ? next : null);
  }

  /** A carriage return belongs to its line. */
  private List<String> lines() {
    List<String> lines = List.of(text.split("\n", -1));
    return lines.subList(0, lines.size() - 1);
  }

  /** Git ends a name that has a space with a tab, and quotes one that has odd characters. */
  static String pathOf(String spelt) {
    String name = spelt.replaceFirst("\t$", "");
    if (name.length() > 1 && name.startsWith("\"") && name.endsWith("\"")) {
      name =
          name.substring(1, name.length() - 1)
              .replaceAll("\\G((?:[^\\\\]|\\\\[^av])*+)\\\\[av]", "$1?")
              .translateEscapes();
    }
    return name.replaceFirst("^[ab]/", "");
  }
}
