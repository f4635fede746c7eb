package dev.fleetbridge.policy.files;

import dev.fleetbridge.protocol.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A pattern for the last names of a path, such as {@code .cursor/mcp.json}.
 *
 * @param anchored whether the names must be the whole absolute path
 */
record PathGlob(List<NameGlob> names, boolean anchored) {

  /** Refuses what it would not understand, since a deny rule that never matches is a leak. */
  static PathGlob parse(String glob) {
    String core = glob.replaceFirst("^(\\*\\*/|\\./|~/)+", "").replaceFirst("(/\\*\\*|/)+$", "");
    List<String> names = Stream.of(core.split("/", -1)).filter(name -> !name.isEmpty()).toList();
    boolean unknownSyntax = core.contains("**") || core.matches("(?s)!.*|.*[\\[\\]{}\\\\].*");
    if (unknownSyntax
        || names.isEmpty()
        || names.contains("..")
        || names.contains(".")
        || names.stream().anyMatch(name -> NameGlob.fold(name).isEmpty())) {
      throw new IllegalArgumentException(
          Names.quote(glob)
              + " is not a usable glob. Write names joined by /, with * and ? as the only"
              + " wildcards, and one glob for each alternative.");
    }
    return new PathGlob(
        names.stream().map(name -> new NameGlob(NameGlob.fold(name))).toList(),
        core.startsWith("/"));
  }

  /** It matches the same paths and all below them, in either ASCII case. */
  String expression() {
    var expression = new StringBuilder(anchored ? "^" : "");
    for (NameGlob name : names) {
      expression.append('/');
      name.pattern().codePoints().forEach(letter -> expression.append(expressionFor(letter)));
    }
    return expression + "(/|$)";
  }

  private static String expressionFor(int letter) {
    if (letter >= 'a' && letter <= 'z') {
      return "[%c%c]".formatted(letter, Character.toUpperCase(letter));
    }
    return switch (letter) {
      case '*' -> "[^/]*";
      case '?', '"' -> "[^/]";
      default -> (".+^$()|".indexOf(letter) < 0 ? "" : "\\") + Character.toString(letter);
    };
  }

  boolean matches(Path folder, String foldedName) {
    if (!names.getLast().matches(foldedName)) {
      return false;
    }
    int above = names.size() - 1;
    int skipped = folder.getNameCount() - above;
    if (skipped < 0 || (anchored && skipped > 0)) {
      return false;
    }
    return IntStream.range(0, above)
        .allMatch(i -> names.get(i).matches(NameGlob.fold(folder.getName(skipped + i).toString())));
  }
}
