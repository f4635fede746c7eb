package dev.fleetbridge.device.ignore;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A glob for one name: {@code *}, {@code ?}, {@code [a-z]}, {@code [!a]} and backslash escapes. */
final class NameGlob {
  private static final int STAR = -1;
  private static final int ANY = -2;
  private static final int FIRST_SET = -3;

  /** A code point, or one of the negative constants. Sets count down from {@link #FIRST_SET}. */
  private final int[] tokens;

  private final List<IntPredicate> sets = new ArrayList<>();
  private final boolean anyCase;

  /**
   * @throws IllegalArgumentException if a bracket or an escape is left open
   */
  NameGlob(String glob, boolean anyCase) {
    this.anyCase = anyCase;
    var parsed = IntStream.builder();
    for (int at = 0; at < glob.length(); ) {
      int c = glob.codePointAt(at);
      at += Character.charCount(c);
      switch (c) {
        case '*' -> parsed.add(STAR);
        case '?' -> parsed.add(ANY);
        case '[' -> {
          var set = Bracket.parse(glob, at);
          parsed.add(FIRST_SET - sets.size());
          sets.add(set.test(anyCase));
          at = set.end();
        }
        case '\\' -> {
          if (at == glob.length()) {
            throw new IllegalArgumentException("it ends in a backslash");
          }
          parsed.add(fold(glob.codePointAt(at)));
          at = glob.offsetByCodePoints(at, 1);
        }
        default -> parsed.add(fold(c));
      }
    }
    tokens = parsed.build().toArray();
  }

  /** Only the latest star is ever retried, so the cost is at most name times glob. */
  boolean matches(String name) {
    if (!endsAlike(name)) {
      return false;
    }
    int token = 0;
    int afterStar = -1;
    int starEnd = 0;
    for (int at = 0; at < name.length(); ) {
      int c = name.codePointAt(at);
      if (token < tokens.length && tokens[token] == STAR) {
        afterStar = ++token;
        starEnd = at;
      } else if (token < tokens.length && accepts(tokens[token], c)) {
        token++;
        at += Character.charCount(c);
      } else if (afterStar < 0) {
        return false;
      } else {
        token = afterStar;
        at = starEnd = nextStart(name, starEnd + 1, token);
      }
    }
    while (token < tokens.length && tokens[token] == STAR) {
      token++;
    }
    return token == tokens.length;
  }

  long signature() {
    long signature = 0;
    for (int i = 1; i < tokens.length; i++) {
      signature |= bitOf(tokens[i - 1], tokens[i]);
    }
    return signature;
  }

  static long bitOf(int one, int next) {
    int pair = ((one | 0x20) << 7) | next | 0x20;
    return isAscii(one | next) ? 1L << ((pair * 0x9e3779b9) >>> 26) : 0;
  }

  /** Most globs end in plain text, which rules out most names at once. */
  private boolean endsAlike(String name) {
    int at = name.length();
    for (int token = tokens.length - 1; token >= 0 && isAscii(tokens[token]); token--) {
      if (--at < 0 || fold(name.charAt(at)) != tokens[token]) {
        return false;
      }
    }
    return true;
  }

  /** Where what follows a star could next begin. */
  private int nextStart(String name, int from, int token) {
    if (token == tokens.length) {
      return name.length();
    }
    int wanted = tokens[token];
    int at = from;
    while (at < name.length()
        && (isAscii(wanted)
            ? fold(name.charAt(at)) != wanted
            : Character.isLowSurrogate(name.charAt(at)))) {
      at++;
    }
    return at;
  }

  private boolean accepts(int token, int c) {
    return token >= 0 ? token == fold(c) : token == ANY || sets.get(FIRST_SET - token).test(c);
  }

  private int fold(int c) {
    if (!anyCase) {
      return c;
    }
    // The shortcuts above rely on no other character becoming ASCII, as the Kelvin sign would.
    int lower = Character.toLowerCase(c);
    return isAscii(lower) == isAscii(c) ? lower : c;
  }

  private static boolean isAscii(int c) {
    return (c & ~0x7f) == 0;
  }
}
