package dev.fleetbridge.device.ignore;

import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A glob's character set.
 *
 * @param end the index after its closing bracket
 */
record Bracket(BitSet members, boolean negated, int end) {
  private static final Pattern NAMED =
      Pattern.compile(
          "\\[:(alnum|alpha|blank|cntrl|digit|graph|lower|print|punct|space|upper|xdigit):]");

  /** Reads the set whose opening bracket lies just before {@code start}. */
  static Bracket parse(String glob, int start) {
    boolean negated = glob.startsWith("!", start) || glob.startsWith("^", start);
    int first = negated ? start + 1 : start;
    var members = new BitSet();
    int rangeStart = -1;
    for (int at = first; at < glob.length(); ) {
      if (glob.charAt(at) == ']' && at > first) {
        return new Bracket(members, negated, at + 1);
      }
      Matcher named = NAMED.matcher(glob).region(at, glob.length());
      if (named.lookingAt()) {
        addNamed(named.group(1), members);
        rangeStart = -1;
        at = named.end();
        continue;
      }
      boolean range = rangeStart >= 0 && glob.startsWith("-", at) && !glob.startsWith("-]", at);
      at += range ? 1 : 0;
      at += glob.startsWith("\\", at) ? 1 : 0;
      if (at < glob.length()) {
        int c = glob.codePointAt(at);
        members.set(range ? Math.min(rangeStart, c + 1) : c, c + 1);
        rangeStart = range ? -1 : c;
        at += Character.charCount(c);
      }
    }
    throw new IllegalArgumentException("a [ is never closed");
  }

  IntPredicate test(boolean anyCase) {
    if (!anyCase) {
      return c -> members.get(c) != negated;
    }
    return c ->
        (members.get(Character.toLowerCase(c)) || members.get(Character.toUpperCase(c))) != negated;
  }

  private static void addNamed(String name, BitSet members) {
    Pattern named = Pattern.compile("\\p{" + name + "}", Pattern.UNICODE_CHARACTER_CLASS);
    IntStream.range(0, 128)
        .filter(c -> named.matcher(Character.toString(c)).matches())
        .forEach(members::set);
  }
}
