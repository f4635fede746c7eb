package dev.fleetbridge.protocol;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How Java names are spelled for users, and which one a misspelling most likely meant. */
public final class Names {
  private static final int MAX_QUOTED_CHARS = 80;
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,62}");

  private Names() {}

  /** Whether a word can name a device, token or label. It then needs no quoting anywhere. */
  public static boolean isPlain(String name) {
    return PLAIN.matcher(name).matches();
  }

  public static String snakeCase(String camelCase) {
    var name = new StringBuilder();
    for (int i = 0; i < camelCase.length(); i++) {
      char letter = camelCase.charAt(i);
      name.append(Character.isUpperCase(letter) ? "_" : "").append(Character.toLowerCase(letter));
    }
    return name.toString();
  }

  /** A constant as it is written in JSON, YAML and on the command line. */
  public static String of(Enum<?> constant) {
    return constant.toString().toLowerCase(Locale.ROOT);
  }

  public static <E extends Enum<E>> Optional<E> find(Class<E> type, String name) {
    for (E constant : type.getEnumConstants()) {
      if (constant.toString().equalsIgnoreCase(name)) {
        return Optional.of(constant);
      }
    }
    return Optional.empty();
  }

  /** Like {@link #find}, but refuses with the valid names. */
  public static <E extends Enum<E>> E choose(Class<E> type, String name, String noun) {
    return find(type, name)
        .orElseThrow(
            () -> {
              List<String> valid = Stream.of(type.getEnumConstants()).map(Names::of).toList();
              return new Refusal(
                  ErrorCode.INVALID_ARGUMENT,
                  "There is no " + noun + " " + quote(name) + "." + suggest(name, valid),
                  "Choose from: " + String.join(", ", valid) + ".");
            });
  }

  /** A caller's word, quoted and cut so that it cannot flood a message. */
  public static String quote(String word) {
    return word.codePointCount(0, word.length()) <= MAX_QUOTED_CHARS
        ? "'" + word + "'"
        : "'" + word.substring(0, word.offsetByCodePoints(0, MAX_QUOTED_CHARS)) + "…'";
  }

  /** The sentence " Did you mean 'x'?" if one of the choices is close, else nothing. */
  public static String suggest(String given, Collection<String> choices) {
    if (given.length() > MAX_QUOTED_CHARS) {
      return "";
    }
    String wanted = given.toLowerCase(Locale.ROOT);
    return choices.stream()
        .min(Comparator.comparingInt(choice -> distance(wanted, choice)))
        .filter(choice -> distance(wanted, choice) <= Math.max(2, choice.length() / 3))
        .map(choice -> " Did you mean '" + choice + "'?")
        .orElse("");
  }

  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
