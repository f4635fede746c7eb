package dev.fleetbridge.device.files.patch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.protocol.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
          "(diff --git|---|\\+\\+\\+|(?:rename|copy) (?:from|to)"
              + "|(?:new|new file|deleted file) mode(?= \\d+$)"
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

  /** Whether it would be a header only beside its partner, being a change or prose otherwise. */
  static boolean comesInPairs(String line) {
    return Stream.of("---", "+++", "rename ", "copy ").anyMatch(line::startsWith);
  }

  /** Whether a rename or a copy would belong to the next file. */
  boolean hasWork() {
    return !hunks.isEmpty() || first("rename from", "copy from") != null;
  }

  /** Whether its hunks are a whole file, which a skipped line would cut short. */
  boolean isNew() {
    return NO_FILE.equals(first("---"));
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
    // Beside /dev/null, only git's own line shows whether a name has a prefix, and which.
    List<String> spelled =
        names.contains(NO_FILE)
            ? gitNames()
                .filter(both -> both.stream().noneMatch(name -> name.endsWith(NO_FILE)))
                .orElse(names)
            : names;
    String path = pathOf(spelled.get(0), spelled.get(1));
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
    return gitNames()
        .orElseThrow(() -> DiffParser.invalid("A file has no `--- old` and `+++ new` lines."));
  }

  private Optional<List<String>> gitNames() {
    String both = fields.getOrDefault("diff --git", "");
    Matcher pair = QUOTED_PAIR.matcher(both);
    if (pair.matches()) {
      return Optional.of(List.of(unquoted(pair.group(1)), unquoted(pair.group(2))));
    }
    int middle = both.length() / 2; // Git leaves spaces unquoted, but the two names are equal.
    return both.startsWith(" ", middle)
        ? Optional.of(List.of(both.substring(0, middle), both.substring(middle + 1)))
        : Optional.empty();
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
    if (isBackup(before, after) || isBackup(after, before)) {
      return isBackup(before, after) ? after : before;
    }
    throw DiffParser.invalid(
        "%s and %s are different files. A rename needs `rename from` and `rename to` lines."
            .formatted(Names.quote(before), Names.quote(after)));
  }

  /** As x.c.orig and x.c~ are of x.c. */
  private static boolean isBackup(String name, String original) {
    return name.startsWith(original + ".") || name.equals(original + "~");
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
