package dev.fleetbridge.device.files.patch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.protocol.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lines before one file's hunks, gathered until they can be read together. */
final class DiffHeader {
  private static final String NO_FILE = "/dev/null";
  private static final Pattern QUOTED_PAIR =
      Pattern.compile("(\"(?:[^\"\\\\]++|\\\\.)*+\"|\\S++) (\".*\"|\\S+)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3}|.)");
  private static final Pattern FIELD =
      Pattern.compile(
          "(diff --git|---|\\+\\+\\+|(?:rename|copy) (?:from|to)|new (?:file )?mode|deleted file mode"
              + "|\\*\\*\\* (?:(?:Add|Update|Delete) File|Move to):) (.+)");

  private final Map<String, String> fields = new HashMap<>();
  private final List<Hunk> hunks = new ArrayList<>();

  /** Takes a line if it is a header line. */
  boolean accept(String line) {
    Matcher field = FIELD.matcher(line.stripTrailing());
    if (field.matches()) {
      fields.put(field.group(1), field.group(2));
    }
    return field.matches();
  }

  boolean isEmpty() {
    return fields.isEmpty();
  }

  /** Whether a {@code ---} line would belong to the next file. */
  boolean hasNames() {
    return !hunks.isEmpty() || fields.containsKey("---");
  }

  void add(Hunk hunk) {
    hunks.add(hunk);
  }

  FileDiff toDiff() {
    String mode = fields.getOrDefault("new mode", fields.get("new file mode"));
    if (mode != null && !mode.startsWith("100")) {
      throw DiffParser.invalid("It makes a link or a submodule (mode " + Names.quote(mode) + ").");
    }
    Boolean executable = mode == null ? null : Boolean.valueOf(mode.endsWith("755"));
    String from = first("rename from", "copy from", "*** Update File:", "*** Delete File:");
    String to = first("rename to", "copy to", "*** Move to:", "*** Update File:", "*** Add File:");
    if (from != null || to != null) {
      return new FileDiff(from, to, fields.containsKey("copy from"), executable, hunks);
    }
    List<String> names = names();
    String path = pathOf(names.get(0), names.get(1));
    boolean creates = names.get(0).equals(NO_FILE) || fields.containsKey("new file mode");
    boolean deletes = names.get(1).equals(NO_FILE) || fields.containsKey("deleted file mode");
    if (creates && deletes) {
      throw DiffParser.invalid("A file is both created and deleted.");
    }
    return new FileDiff(creates ? null : path, deletes ? null : path, false, executable, hunks);
  }

  private @Nullable String first(String... keys) {
    return Stream.of(keys)
        .map(fields::get)
        .filter(Objects::nonNull)
        .map(DiffHeader::unquoted)
        .findFirst()
        .orElse(null);
  }

  private List<String> names() {
    String before = first("---");
    String after = first("+++");
    if (before != null && after != null) {
      return List.of(before, after);
    }
    String both = fields.getOrDefault("diff --git", "");
    Matcher pair = QUOTED_PAIR.matcher(both);
    if (pair.matches()) {
      return List.of(unquoted(pair.group(1)), unquoted(pair.group(2)));
    }
    int middle = both.length() / 2; // Git leaves spaces unquoted, but the two names are equal.
    if (!both.startsWith(" ", middle)) {
      throw DiffParser.invalid("A file has no `--- old` and `+++ new` lines.");
    }
    return List.of(both.substring(0, middle), both.substring(middle + 1));
  }

  /** Two names that differ only in their first folder, such as a/ and b/, lose that folder. */
  private static String pathOf(String before, String after) {
    if (before.equals(NO_FILE) || after.equals(NO_FILE)) {
      return before.equals(NO_FILE)
          ? after.replaceFirst("^b/", "")
          : before.replaceFirst("^a/", "");
    }
    if (before.equals(after)) {
      return after;
    }
    String rest = after.substring(after.indexOf('/') + 1);
    if (before.substring(before.indexOf('/') + 1).equals(rest) || before.equals(rest)) {
      return rest;
    }
    if (before.startsWith(after) || after.startsWith(before)) { // As in x.c.orig and x.c.
      return before.startsWith(after) ? after : before;
    }
    throw DiffParser.invalid(
        "%s and %s are different files. A rename needs `rename from` and `rename to` lines."
            .formatted(Names.quote(before), Names.quote(after)));
  }

  /** Drops a timestamp, and reads git's C-style quoting, whose octal escapes are bytes of UTF-8. */
  private static String unquoted(String field) {
    String name = field.split("\t", 2)[0];
    if (name.length() < 2 || !name.startsWith("\"") || !name.endsWith("\"")) {
      return name;
    }
    String bytes = new String(name.substring(1, name.length() - 1).getBytes(UTF_8), ISO_8859_1);
    String plain =
        ESCAPE
            .matcher(bytes)
            .replaceAll(escape -> Matcher.quoteReplacement(byteOf(escape.group(1))));
    return new String(plain.getBytes(ISO_8859_1), UTF_8);
  }

  private static String byteOf(String escape) {
    if (escape.length() == 3) {
      return Character.toString(Integer.parseInt(escape, 8));
    }
    int known = "abtnvfr".indexOf(escape);
    return known < 0 ? escape : Character.toString(7 + known);
  }
}
