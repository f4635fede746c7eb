package dev.fleetbridge.device.documents.pdf;

import java.text.Bidi;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** A page holds Arabic and Hebrew as it is seen, from left to right, and not as it is read. */
final class Directions {
  /** Ligatures, and the forms that Arabic letters take within a word. */
  private static final Pattern SHAPED = Pattern.compile("[\\uFB00-\\uFDFF\\uFE70-\\uFEFC]+");

  private Directions() {}

  /** The letters of one glyph, in the order that {@link #asRead} puts right. */
  static String asDrawn(String letters) {
    String plain =
        SHAPED
            .matcher(letters)
            .replaceAll(shaped -> Normalizer.normalize(shaped.group(), Normalizer.Form.NFKC));
    return isMostlyRightToLeft(plain) ? new StringBuilder(plain).reverse().toString() : plain;
  }

  static String asRead(String line) {
    if (!Bidi.requiresBidi(line.toCharArray(), 0, line.length())) {
      return line;
    }
    var bidi =
        new Bidi(
            withoutBrackets(line),
            isMostlyRightToLeft(line)
                ? Bidi.DIRECTION_RIGHT_TO_LEFT
                : Bidi.DIRECTION_LEFT_TO_RIGHT);
    byte[] levels = new byte[bidi.getRunCount()];
    String[] runs = new String[levels.length];
    for (int i = 0; i < runs.length; i++) {
      levels[i] = (byte) bidi.getRunLevel(i);
      String run = line.substring(bidi.getRunStart(i), bidi.getRunLimit(i));
      runs[i] = levels[i] % 2 == 0 ? run : turned(run);
    }
    Bidi.reorderVisually(levels, 0, runs, 0, runs.length);
    return String.join("", runs);
  }

  /**
   * Brackets face the other way here, so the algorithm must not pair them. They go with what they
   * touch.
   */
  private static String withoutBrackets(String line) {
    char[] letters = line.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      if (letters[i] == '(' || letters[i] == ')') {
        boolean touches =
            (i > 0 && leaning(line.charAt(i - 1)) > 0)
                || (i + 1 < letters.length && leaning(line.charAt(i + 1)) > 0);
        letters[i] = touches ? 'א' : '!';
      }
    }
    return new String(letters);
  }

  /** Some programs name a bracket by how it looks, and others by what it means. */
  private static String turned(String run) {
    String read = new StringBuilder(run).reverse().toString();
    boolean mirrored = read.indexOf(')') >= 0 && read.indexOf(')') < read.indexOf('(');
    return mirrored ? read.replace('(', '\0').replace(')', '(').replace('\0', ')') : read;
  }

  static boolean isMostlyRightToLeft(CharSequence text) {
    return text.codePoints().map(Directions::leaning).sum() > 0;
  }

  private static int leaning(int letter) {
    return switch (Character.getDirectionality(letter)) {
      case Character.DIRECTIONALITY_RIGHT_TO_LEFT, Character.DIRECTIONALITY_RIGHT_TO_LEFT_ARABIC ->
          1;
      case Character.DIRECTIONALITY_LEFT_TO_RIGHT -> -1;
      default -> 0;
    };
  }
}
