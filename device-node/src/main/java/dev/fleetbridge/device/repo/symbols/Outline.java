package dev.fleetbridge.device.repo.symbols;

import dev.fleetbridge.protocol.tools.repo.RepoSymbols;
import dev.fleetbridge.protocol.tools.repo.RepoSymbols.Kind;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The definitions of one file, in its order.
 *
 * @param foldedNames all their names in lower case, to pass the file over quickly
 */
record Outline(List<Definition> definitions, String foldedNames) {
  /** Stands for a file that is too large, unreadable or too slow to parse. */
  static final Outline SKIPPED = new Outline(List.of(), "skipped\n");

  /**
   * One definition.
   *
   * @param depth how many others hold it
   */
  record Definition(
      int line,
      int endLine,
      Kind kind,
      String name,
      @Nullable String owner,
      int depth,
      String text) {
    RepoSymbols.Symbol in(String path) {
      return new RepoSymbols.Symbol(path, line, endLine, kind, name, owner, text);
    }
  }

  static Outline of(List<Definition> definitions) {
    return new Outline(
        List.copyOf(definitions),
        fold(definitions.stream().map(Definition::name).collect(Collectors.joining("\n"))));
  }

  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
