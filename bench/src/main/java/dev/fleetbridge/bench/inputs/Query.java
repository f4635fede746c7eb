package dev.fleetbridge.bench.inputs;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One search, as both Fleetbridge and ripgrep are asked it. */
public record Query(Kind kind, String pattern, boolean anyCase) {
  /** What the pattern is. */
  public enum Kind {
    LITERAL,
    REGEX,
    NAME
  }

  public Query inAnyCase() {
    return new Query(kind, pattern, true);
  }

  public Call call(Path folder, Check check) {
    return new Call(
        kind == Kind.NAME ? "search_files" : "search_code",
        check,
        "path",
        folder,
        "pattern",
        pattern,
        "regex",
        kind == Kind.REGEX,
        "case_sensitive",
        !anyCase,
        "max_results",
        100_000,
        "timeout_ms",
        120_000);
  }

  /** Long lines are cut short, as in Fleetbridge's replies, so neither side prints megabytes. */
  public List<String> ripgrep() {
    var words =
        new ArrayList<>(List.of("rg", "--no-config", "--no-require-git", "--no-ignore-parent"));
    words.addAll(
        switch (kind) {
          case NAME -> List.of("--files", anyCase ? "--iglob" : "--glob", pattern);
          case LITERAL -> List.of(anyCase ? "-ni" : "-ns", "--max-columns=2000", "-Fe", pattern);
          case REGEX -> List.of(anyCase ? "-ni" : "-ns", "--max-columns=2000", "-e", pattern);
        });
    return words;
  }
}
