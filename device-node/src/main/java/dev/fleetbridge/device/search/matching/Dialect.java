package dev.fleetbridge.device.search.matching;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The pattern language: Java's with Unicode classes, plus spellings known from grep and Python. */
final class Dialect {
  private static final Pattern FOREIGN =
      Pattern.compile(
          "\\\\Q(?<quoted>.*?)(?:\\\\E|\\z)"
              + "|\\\\."
              + "|\\[:(?<posix>alnum|alpha|blank|cntrl|digit|graph|lower|print|punct|space|upper"
              + "|word|xdigit):]"
              + "|\\(\\?P<"
              + "|\\(\\?P=(?<reference>\\w+)\\)",
          Pattern.DOTALL);

  private Dialect() {}

  /** The same pattern in the part of Java's syntax that {@link ExpressionParser} reads. */
  static String toJava(String pattern) {
    return FOREIGN.matcher(pattern).replaceAll(found -> Matcher.quoteReplacement(toJava(found)));
  }

  static Pattern compile(String source, boolean anyCase) {
    int flags = Pattern.UNICODE_CHARACTER_CLASS | Pattern.UNIX_LINES;
    return Pattern.compile(source, anyCase ? flags | Pattern.CASE_INSENSITIVE : flags);
  }

  /** Refuses a malformed pattern, naming the position. */
  static void check(String source) {
    try {
      compile(source, false);
    } catch (PatternSyntaxException malformed) {
      throw refusal(malformed.getDescription(), source, Math.max(0, malformed.getIndex()));
    }
  }

  static Refusal refusal(String fault, String source, int position) {
    return new Refusal(
        ErrorCode.INVALID_PATTERN,
        "%s at position %d of %s".formatted(fault, position, source),
        "Correct the pattern, or set regex=false to search for the text as it is.");
  }

  static String quote(int codePoint) {
    boolean punctuation = codePoint < 128 && !Character.isLetterOrDigit(codePoint);
    return (punctuation ? "\\" : "") + Character.toString(codePoint);
  }

  private static String toJava(MatchResult found) {
    String quoted = found.group("quoted");
    if (quoted != null) {
      return quoted.codePoints().mapToObj(Dialect::quote).collect(joining());
    }
    String name = found.group("posix");
    if (name != null) {
      return name.equals("word") ? "\\w" : "\\p{" + name + "}";
    }
    String reference = found.group("reference");
    if (reference != null) {
      return "\\k<" + reference + ">";
    }
    return found.group().equals("(?P<") ? "(?<" : found.group();
  }
}
