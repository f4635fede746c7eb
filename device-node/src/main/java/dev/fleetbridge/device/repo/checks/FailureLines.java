package dev.fleetbridge.device.repo.checks;

import dev.fleetbridge.protocol.Wording;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Pattern;

/** Picks the lines that say what failed out of a build's or a test run's output. */
final class FailureLines {
  private static final int LINES_AFTER = 6;
  private static final int LINE_CHARS = 300;

  private static final Pattern FAILURE =
      Pattern.compile(
          String.join(
              "|",
              "^\\[ERROR] (?!$|Failed to execute|Re-run|To see|For more|After correcting|\\[Help|-> \\[Help|  mvn|Please refer|See )", // Maven
              "\\bFAILED\\b|^FAILURE: ", // Gradle, pytest, Cargo
              "^\\s*(--- )?(FAIL|ERROR)\\b|^panic: ", // Go, unittest, Jest, Vitest
              "^E {3}|^_{3,} .* _{3,}$", // pytest
              "^\\s*(not ok \\d|[●✕✖×] |\\d+\\) \\S)", // TAP, Jest, Node, Mocha
              "^error(\\[\\w+])?: |panicked at ", // Rust
              "[:)] (fatal )?error\\b|^\\s+\\d+:\\d+\\s+error\\b|^\\S+\\.\\w+:\\d+:\\d+: (?!warning|note)", // compilers, linters
              "^\\s*[\\w.]*(Error|Exception)( \\[\\w+])?: |^make.{0,10}: \\*\\*\\*"));

  /** What follows such a line is about something else. */
  private static final Pattern OTHER_NEWS =
      Pattern.compile(
          "^(\\[INFO]|\\[ERROR] |ok |=== RUN|\\s*(--- )?PASS|\\s*[✓✔] |# Subtest|test .* ok$)");

  private FailureLines() {}

  /** Each with the few lines after it, until the room is used up. */
  static List<String> in(String output, int room) {
    var found = new LinkedHashSet<String>();
    List<String> lines = output.lines().map(line -> Wording.cut(line, LINE_CHARS)).toList();
    int left = room;
    for (int i = 0; i < lines.size(); i++) {
      if (FAILURE.matcher(lines.get(i)).find()) {
        int end = i + 1;
        while (end < Math.min(lines.size(), i + 1 + LINES_AFTER)
            && !FAILURE.matcher(lines.get(end)).find()
            && !OTHER_NEWS.matcher(lines.get(end)).find()) {
          end++;
        }
        String excerpt = String.join("\n", lines.subList(i, end)).stripTrailing();
        if (excerpt.length() >= left) {
          found.add(Wording.cut(excerpt, Math.max(left, 1)));
          break;
        }
        left -= found.add(excerpt) ? excerpt.length() + 1 : 0;
      }
    }
    return List.copyOf(found);
  }
}
