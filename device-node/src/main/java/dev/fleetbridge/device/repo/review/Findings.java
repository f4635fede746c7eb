package dev.fleetbridge.device.repo.review;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.search.matching.LineFinder;
import dev.fleetbridge.device.search.matching.LinePattern;
import dev.fleetbridge.protocol.tools.repo.Finding;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Applies rules, and keeps the worst of what they find. Threads share it. */
final class Findings {
  private static final Comparator<Finding> WORST_FIRST =
      Comparator.comparing(Finding::priority)
          .thenComparing(Finding::path)
          .thenComparingInt(Finding::line)
          .thenComparing(Finding::rule);

  private final List<Rule> rules;
  private final int limit;
  private final ThreadLocal<LineFinder> clues;
  private final TreeSet<Finding> worst = new TreeSet<>(WORST_FIRST);
  private int total;

  Findings(List<Rule> rules, int limit) {
    this.rules = rules;
    this.limit = limit;
    LinePattern anyClue =
        LinePattern.regex(rules.stream().map(Rule::clue).collect(Collectors.joining("|")), true);
    clues = ThreadLocal.withInitial(() -> anyClue.finder(() -> {}));
  }

  /** Checks lines that end in line feeds, of which the first has this number. */
  void check(String path, int firstNumber, String text) {
    byte[] bytes = (text + "\n").getBytes(UTF_8);
    LineFinder finder = clues.get();
    finder.reset(bytes, bytes.length);
    int number = firstNumber;
    int start = 0;
    for (int clue; start < bytes.length && (clue = finder.next(start)) >= 0; number++) {
      int end = start;
      for (; end < clue || bytes[end] != '\n'; end++) {
        if (bytes[end] == '\n') {
          number++;
          start = end + 1;
        }
      }
      checkLine(path, number, new String(bytes, start, end - start, UTF_8));
      start = end + 1;
    }
    finder.release();
  }

  synchronized void add(Finding finding) {
    total++;
    worst.add(finding);
    if (worst.size() > limit) {
      worst.removeLast();
    }
  }

  synchronized int total() {
    return total;
  }

  synchronized List<Finding> worst() {
    return List.copyOf(worst);
  }

  /** One secret often fits several rules, and is reported once. */
  private void checkLine(String path, int number, String line) {
    boolean hasSecret = false;
    for (Rule rule : rules) {
      Optional<Finding> finding =
          hasSecret && rule.isSecret() ? Optional.empty() : rule.check(path, number, line);
      finding.ifPresent(this::add);
      hasSecret |= finding.isPresent() && rule.isSecret();
    }
  }
}
