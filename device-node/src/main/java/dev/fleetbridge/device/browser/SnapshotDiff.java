package dev.fleetbridge.device.browser;

import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.tools.browser.PageLines;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** What an action changed, in far fewer words than a new snapshot. */
final class SnapshotDiff {
  static final int MAX_CHARS = 3000;

  private SnapshotDiff() {}

  static String between(Optional<PageView> before, PageView now) {
    return before
        .filter(old -> old.document().equals(now.document()))
        .map(old -> changes(old.text(), now.text()))
        .orElseGet(() -> beginning(now));
  }

  private static String beginning(PageView page) {
    PageLines start = page.stretch("", 0, MAX_CHARS);
    return "title "
        + Json.tree(page.title())
        + "\n"
        + start.content()
        + (start.nextOffset() == null
            ? ""
            : "\n… %d lines in all. Read on with browser_get_accessibility_tree offset=%d"
                .formatted(start.totalLines(), start.nextOffset()));
  }

  /** Lines are matched by their text, wherever they stand, so the cost is linear. */
  private static String changes(String before, String now) {
    List<String> came = without(now, before);
    List<String> went = without(before, now);
    Set<String> idsThatCame = idsIn(came);
    Set<String> idsThatWent = idsIn(went);
    var lines = new ArrayList<String>();
    came.forEach(line -> lines.add((idsThatWent.contains(idOf(line)) ? "~ " : "+ ") + line));
    went.stream()
        .filter(line -> !idsThatCame.contains(idOf(line)))
        .forEach(line -> lines.add("- " + line));
    var shown = new StringJoiner("\n").setEmptyValue("");
    for (int i = 0; i < lines.size(); i++) {
      if (shown.length() + lines.get(i).length() > MAX_CHARS) {
        return shown
            .add("… and %d more changes. Take a snapshot.".formatted(lines.size() - i))
            .toString();
      }
      shown.add(lines.get(i));
    }
    return shown.toString();
  }

  private static List<String> without(String text, String other) {
    var counts = new HashMap<String, Integer>();
    other.lines().forEach(line -> counts.merge(line.strip(), 1, Integer::sum));
    return text.lines()
        .map(String::strip)
        .filter(line -> counts.merge(line, -1, Integer::sum) < 0)
        .toList();
  }

  private static Set<String> idsIn(List<String> lines) {
    return lines.stream()
        .map(SnapshotDiff::idOf)
        .filter(id -> !id.isEmpty())
        .collect(Collectors.toSet());
  }

  private static String idOf(String line) {
    return line.startsWith("[") ? line.substring(0, line.indexOf(']') + 1) : "";
  }
}
