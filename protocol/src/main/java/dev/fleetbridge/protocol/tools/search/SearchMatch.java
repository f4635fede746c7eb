package dev.fleetbridge.protocol.tools.search;

import dev.fleetbridge.protocol.Wording;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name or a line that was found.
 *
 * @param path relative to the searched folder, with forward slashes
 * @param type file, directory, symlink or other; only a name has it
 * @param line counted from 1; only a line has it and the fields after it
 */
public record SearchMatch(
    String path,
    @Nullable String type,
    @Nullable Long line,
    @Nullable String text,
    @Nullable List<String> before,
    @Nullable List<String> after) {

  /** A line's number, separators and line break. */
  private static final int LINE_OVERHEAD = 13;

  public static SearchMatch ofName(String path, String type) {
    return new SearchMatch(path, type, null, null, null, null);
  }

  /** At least as many characters as it takes in a reply. */
  public int size() {
    int name = Wording.path(path).length();
    if (text == null || before == null || after == null) {
      return name + 2;
    }
    int size = (1 + before.size() + after.size()) * (name + LINE_OVERHEAD) + text.length();
    for (List<String> context : List.of(before, after)) {
      for (String other : context) {
        size += other.length();
      }
    }
    return size;
  }
}
