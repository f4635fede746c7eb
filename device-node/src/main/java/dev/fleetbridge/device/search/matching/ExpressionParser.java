package dev.fleetbridge.device.search.matching;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.search.matching.Expression.Anchor;
import dev.fleetbridge.device.search.matching.Expression.CharacterSet;
import dev.fleetbridge.device.search.matching.Expression.Choice;
import dev.fleetbridge.device.search.matching.Expression.Irregular;
import dev.fleetbridge.device.search.matching.Expression.Literal;
import dev.fleetbridge.device.search.matching.Expression.Repeat;
import dev.fleetbridge.device.search.matching.Expression.Sequence;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Finds the structure of a pattern that {@code java.util.regex} has already accepted. */
final class ExpressionParser {
  private static final int MAX_DEPTH = 100;
  private static final Pattern QUANTIFIER =
      Pattern.compile("(?:(?<sign>[*+?])|\\{(?<min>\\d+)(?<comma>,)?(?<max>\\d+)?})(?<mode>[?+])?");
  private static final Pattern GROUP =
      Pattern.compile(
          "\\((?:\\?(?:(?<around><?[=!]|>)|<\\w+>|(?<on>\\w*)(?:-(?<off>\\w*))?(?<end>[:)])))?");
  private static final Pattern IRREGULAR_ESCAPE =
      Pattern.compile("\\\\(?:[1-9]\\d*|k<\\w+>|b\\{g}|[RXG])");
  private static final Pattern CHARACTER_ESCAPE =
      Pattern.compile(
          "\\\\(?:[pPNx]\\{[^}]*}|[pPc].|x..|u[dD][89abAB]..\\\\u[dD][c-fC-F]..|u...."
              + "|0[0-3][0-7]{2}|0[0-7]{1,2}|[a-zA-Z])",
          Pattern.DOTALL);

  private final String source;
  private final BitSet forks = new BitSet();
  private boolean anyCase;
  private int at;
  private int depth;

  /**
   * A pattern's structure.
   *
   * @param forks where in its source a backtracking matcher can loop without reading any text
   */
  record Parsed(Expression expression, BitSet forks) {}

  private ExpressionParser(String source, boolean anyCase) {
    this.source = source;
    this.anyCase = anyCase;
  }

  static Parsed parse(String source, boolean anyCase) {
    Dialect.check(source);
    var parser = new ExpressionParser(source, anyCase);
    return new Parsed(parser.choice(), parser.forks);
  }

  static Literal literal(int codePoint, boolean anyCase) {
    if (codePoint == '\n') {
      throw new Refusal(
          ErrorCode.INVALID_PATTERN,
          "The pattern holds a line break, but a match lies within one line.",
          "Search for one of the lines, with context_lines to see the others.");
    }
    return new Literal(codePoint, anyCase);
  }

  private Expression choice() {
    var options = new ArrayList<Expression>();
    do {
      options.add(sequence());
    } while (take("|"));
    return options.size() == 1 ? options.getFirst() : new Choice(options);
  }

  private Expression sequence() {
    var parts = new ArrayList<Expression>();
    if (depth > 0) {
      forks.set(at);
    }
    while (at < source.length() && source.charAt(at) != '|' && source.charAt(at) != ')') {
      int start = at;
      Expression term = term();
      MatchResult quantifier = take(QUANTIFIER);
      if (quantifier != null && !(term instanceof Literal || term instanceof CharacterSet)) {
        forks.set(start);
      }
      parts.add(quantifier == null ? term : repeat(term, quantifier));
    }
    return new Sequence(parts);
  }

  private static Expression repeat(Expression body, MatchResult quantifier) {
    Repeat repeat;
    String sign = quantifier.group("sign");
    if (sign != null) {
      repeat =
          new Repeat(body, sign.equals("+") ? 1 : 0, sign.equals("?") ? 1 : Expression.UNBOUNDED);
    } else {
      int min = Integer.parseInt(quantifier.group("min"));
      int open = quantifier.group("comma") == null ? min : Expression.UNBOUNDED;
      String max = quantifier.group("max");
      repeat = new Repeat(body, min, max == null ? open : Integer.parseInt(max));
    }
    // Lazy or greedy makes no difference to whether a line matches. Possessive does.
    return "+".equals(quantifier.group("mode")) ? new Irregular(repeat) : repeat;
  }

  private Expression term() {
    MatchResult opening = take(GROUP);
    if (opening != null) {
      return group(opening);
    }
    if (take("^") || take("\\A")) {
      return Anchor.LINE_START;
    }
    if (take("$") || take("\\z") || take("\\Z")) {
      return Anchor.LINE_END;
    }
    if (take(".")) {
      return new CharacterSet(".", false);
    }
    return switch (source.charAt(at)) {
      case '[' -> bracket();
      case '\\' -> escape();
      case '{' -> throw Dialect.refusal("Nothing to repeat", source, at);
      default -> nextLiteral();
    };
  }

  private Expression group(MatchResult opening) {
    boolean outer = anyCase;
    String on = opening.group("on");
    if (on != null) {
      setFlags(on, requireNonNullElse(opening.group("off"), ""));
      if (opening.group("end").equals(")")) {
        return new Sequence(List.of());
      }
    }
    if (++depth > MAX_DEPTH) {
      throw Dialect.refusal("More than " + MAX_DEPTH + " nested groups", source, at);
    }
    Expression body = choice();
    depth--;
    at++;
    anyCase = outer;
    String kind = opening.group("around");
    if (kind != null) {
      return kind.endsWith("!") ? Irregular.IMPLYING_NOTHING : new Irregular(body);
    }
    return body;
  }

  /** Within one line, m and s change nothing, and u is always on. */
  private void setFlags(String on, String off) {
    if (!on.matches("[imsu]*") || !off.matches("[ims]*")) {
      throw Dialect.refusal("A flag other than i, m and s", source, at);
    }
    anyCase = (anyCase || on.contains("i")) && !off.contains("i");
  }

  /** Sets nest and have their own escapes, so Java is asked which bracket closes this one. */
  private Expression bracket() {
    for (int end = source.indexOf(']', at); end >= 0; end = source.indexOf(']', end + 1)) {
      String set = source.substring(at, end + 1);
      if (compiles(set)) {
        at = end + 1;
        return new CharacterSet(set, anyCase);
      }
    }
    throw Dialect.refusal("Unclosed character class", source, at);
  }

  private static boolean compiles(String set) {
    try {
      Dialect.compile(set, false);
      return true;
    } catch (PatternSyntaxException unfinished) {
      return false;
    }
  }

  private Expression escape() {
    if (take(IRREGULAR_ESCAPE) != null) {
      return Irregular.IMPLYING_NOTHING;
    }
    if (take("\\b")) {
      return Anchor.WORD_EDGE;
    }
    if (take("\\B")) {
      return Anchor.NO_WORD_EDGE;
    }
    int control = "tnrf".indexOf(source.charAt(at + 1));
    if (control >= 0) {
      at += 2;
      return literal("\t\n\r\f".charAt(control), anyCase);
    }
    MatchResult set = take(CHARACTER_ESCAPE);
    if (set != null) {
      return new CharacterSet(set.group(), anyCase);
    }
    at++;
    return nextLiteral();
  }

  private Literal nextLiteral() {
    int codePoint = source.codePointAt(at);
    at += Character.charCount(codePoint);
    return literal(codePoint, anyCase);
  }

  private boolean take(String text) {
    boolean found = source.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }

  private @Nullable MatchResult take(Pattern token) {
    Matcher matcher = token.matcher(source).region(at, source.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }
}
