package dev.fleetbridge.device.search.scanning;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.ignore.Glob;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Globs separated by {@code |}, each with {@code {a,b}} choices. One that starts with {@code !}
 * excludes. Paths are relative to the searched folder.
 */
final class NameFilter {
  private static final int MAX_GLOBS = 256;
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");
  private static final Pattern ALTERNATIVES = Pattern.compile("(?<!\\\\)\\|");

  /** People also write "*.js, *.ts". A comma within braces, or before a plain name, is no such. */
  private static final Pattern LIST_SEPARATOR =
      Pattern.compile(ALTERNATIVES + "|,(?=\\s*[*!])(?![^{]*})");

  private static final Pattern INNERMOST_CHOICE = Pattern.compile("(?<!\\\\)\\{([^{}]*,[^{}]*)}");

  private final List<Glob> included = new ArrayList<>();
  private final List<Glob> excluded = new ArrayList<>();

  private long[] signatures = {};

  private NameFilter() {}

  /** For file_pattern, which is never case-sensitive. */
  static NameFilter ofGlobs(@Nullable String globs) {
    var filter = new NameFilter();
    for (String alternative : LIST_SEPARATOR.split(requireNonNullElse(globs, ""), -1)) {
      String glob = alternative.strip();
      if (glob.startsWith("!")) {
        filter.add(filter.excluded, glob.substring(1), true);
      } else if (!glob.isEmpty()) {
        filter.add(filter.included, glob, true);
      }
    }
    return filter;
  }

  /** For the pattern of a name search. Without a wildcard, it is text that the name holds. */
  static NameFilter ofPattern(String pattern, boolean anyCase) {
    var filter = new NameFilter();
    if (!WILDCARD.matcher(pattern).find()) {
      String text = pattern.replaceAll("[\\\\{]", "\\\\$0");
      filter.add(filter.included, (text.contains("/") ? "**/*" : "*") + text + "*", anyCase);
      return filter;
    }
    for (String glob : ALTERNATIVES.split(pattern, -1)) {
      filter.add(filter.included, glob, anyCase);
    }
    return filter;
  }

  /** False only if no name with this signature is accepted. */
  boolean mayAccept(long signature) {
    for (long needed : signatures) {
      if ((signature & needed) == needed) {
        return true;
      }
    }
    return signatures.length == 0;
  }

  boolean acceptsAll() {
    return included.isEmpty() && excluded.isEmpty();
  }

  boolean accepts(List<String> folder, int from, String name) {
    return (included.isEmpty() || anyMatches(included, folder, from, name))
        && !excludes(folder, from, name);
  }

  /** A folder that is excluded is not entered. */
  boolean excludes(List<String> folder, int from, String name) {
    return anyMatches(excluded, folder, from, name);
  }

  private static boolean anyMatches(List<Glob> globs, List<String> folder, int from, String name) {
    for (int i = 0; i < globs.size(); i++) {
      if (globs.get(i).matches(folder, from, name)) {
        return true;
      }
    }
    return false;
  }

  /** macOS stores accents as separate characters, so a glob is tried in both Unicode forms. */
  private void add(List<Glob> globs, String glob, boolean anyCase) {
    String anchored = glob.replaceFirst("^\\./", "/").replaceFirst("(?<=.)/$", "");
    Stream.of(Normalizer.Form.NFC, Normalizer.Form.NFD)
        .map(form -> Normalizer.normalize(anchored, form))
        .distinct()
        .forEach(form -> expand(globs, form, anyCase));
    signatures = included.stream().mapToLong(Glob::signature).toArray();
  }

  private void expand(List<Glob> globs, String glob, boolean anyCase) {
    Matcher choice = INNERMOST_CHOICE.matcher(glob);
    if (choice.find()) {
      for (String option : choice.group(1).split(",", -1)) {
        expand(
            globs,
            glob.substring(0, choice.start()) + option + glob.substring(choice.end()),
            anyCase);
      }
    } else if (globs.size() == MAX_GLOBS) {
      throw refusal(glob, "the pattern stands for more than " + MAX_GLOBS + " globs");
    } else {
      try {
        globs.add(new Glob(glob, anyCase));
      } catch (IllegalArgumentException malformed) {
        throw refusal(glob, String.valueOf(malformed.getMessage()));
      }
    }
  }

  private static Refusal refusal(String glob, String fault) {
    return new Refusal(
        ErrorCode.INVALID_PATTERN,
        "The glob %s cannot be used: %s.".formatted(glob, fault),
        "Correct it. A backslash makes the next character literal.");
  }
}
