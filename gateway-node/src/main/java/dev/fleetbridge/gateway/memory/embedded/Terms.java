package dev.fleetbridge.gateway.memory.embedded;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Turns text into the terms that it is found by, the same for a memory and for a query. */
final class Terms {
  private static final int MAX_CHARS = 40;
  private static final int LEAST_STEM = 3;
  private static final Pattern ACCENTS = Pattern.compile("[\\u0300-\\u036f]");
  private static final List<String> ENDINGS = List.of("ing", "ed");

  private Terms() {}

  /** A name such as parseHTTPHeader gives itself and its parts. Chinese and Japanese give pairs. */
  static void of(String text, Consumer<String> terms) {
    String plain =
        text.chars().allMatch(unit -> unit < 0x80)
            ? text
            : Normalizer.normalize(
                ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll(""),
                Normalizer.Form.NFC);
    int[] points = plain.codePoints().toArray();
    int start = 0;
    for (int at = 0; at <= points.length; at++) {
      boolean unspaced = at < points.length && isUnspaced(points[at]);
      if (unspaced || at == points.length || !isInWord(points[at])) {
        word(points, start, at, terms);
        start = at + 1;
      }
      if (unspaced) {
        terms.accept(Character.toString(points[at]));
        if (at > 0 && isUnspaced(points[at - 1])) {
          terms.accept(new String(points, at - 1, 2));
        }
      }
    }
  }

  private static void word(int[] points, int start, int end, Consumer<String> terms) {
    int part = start;
    for (int at = start + 1; at < end; at++) {
      if (Character.isUpperCase(points[at])
          && (!Character.isUpperCase(points[at - 1])
              || (at + 2 < end && Character.isLowerCase(points[at + 1])))) {
        terms.accept(stem(points, part, at));
        part = at;
      }
    }
    if (part > start) {
      terms.accept(stem(points, part, end));
    }
    if (end > start) {
      terms.accept(stem(points, start, end));
    }
  }

  /** Takes off common English endings: retries, retried and retrying all become "retri". */
  private static String stem(int[] points, int start, int end) {
    String word =
        new String(points, start, Math.min(end - start, MAX_CHARS)).toLowerCase(Locale.ROOT);
    if (word.length() > LEAST_STEM
        && word.endsWith("s")
        && !word.endsWith("us")
        && !word.endsWith("ss")) {
      word = word.substring(0, word.length() - 1);
    }
    for (String ending : ENDINGS) {
      if (word.endsWith(ending) && word.length() - ending.length() >= LEAST_STEM) {
        word = word.substring(0, word.length() - ending.length());
        break;
      }
    }
    if (word.length() > LEAST_STEM && word.endsWith("e")) {
      word = word.substring(0, word.length() - 1);
    }
    int last = word.length() - 1;
    if (last >= LEAST_STEM
        && word.charAt(last) == word.charAt(last - 1)
        && word.charAt(last) >= 'a'
        && word.charAt(last) <= 'z') {
      return word.substring(0, last);
    }
    return last >= LEAST_STEM - 1 && word.endsWith("y") ? word.substring(0, last) + "i" : word;
  }

  private static boolean isInWord(int point) {
    return Character.isLetterOrDigit(point)
        || (point > 0x7f
            && (Character.getType(point) == Character.NON_SPACING_MARK
                || Character.getType(point) == Character.COMBINING_SPACING_MARK));
  }

  private static boolean isUnspaced(int point) {
    return point >= 0xe00
        && switch (Character.UnicodeScript.of(point)) {
          case HAN, HIRAGANA, KATAKANA, HANGUL, THAI -> true;
          default -> false;
        };
  }
}
