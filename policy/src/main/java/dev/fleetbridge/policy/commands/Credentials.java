package dev.fleetbridge.policy.commands;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises secrets in environments and command lines, by their names and their shape. */
public final class Credentials {
  private static final String MASK = "***";

  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|COOKIE|AUTHORIZATION"
              + "|(API|ACCESS|PRIVATE)[_-]?KEY|[_-]PWD$|(^|[_-])(KEY|PASS|PAT|AUTH|DSN|JWT)($|[_-])",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern URL_PASSWORD = Pattern.compile("(?<=://)([^/\\s:@]*+:)[^/\\s@]++@");

  /** Fleetbridge's own tokens and invites, and the prefixes that well-known services use. */
  private static final Pattern SECRET_VALUE =
      Pattern.compile(
          "\\b(fb[a-z0-9]{0,3}_|gh[pousr]_|github_pat_|glpat-|sk-|xox[a-z]-|AKIA|eyJ)[\\w.-]{16,}+"
              + "|(?<=[Bb]earer |[Bb]asic )\\S++");

  /** The passwords of `curl -u` and `mysql -p`. */
  private static final Pattern SHORT_OPTION =
      Pattern.compile("( (?:-u|--user) [^\\s:]++:|\\b(?:mysql|mariadb).{0,200}? -p)\\S++");

  /** A name, and the value that "=" or ":" joins to it. */
  private static final Pattern NAMED_VALUE =
      Pattern.compile("(?<![\\w.-])([\\w.-]++)(\"?(?:=|: ?))(?=([^\\s&]++))");

  private Credentials() {}

  /** The node's environment as a command gets it. */
  public static Map<String, String> strip(Map<String, String> environment, CommandPolicy policy) {
    var kept = new HashMap<>(environment);
    kept.entrySet()
        .removeIf(variable -> isWithheld(variable.getKey(), variable.getValue(), policy));
    return kept;
  }

  /** A command line fit to show to someone who did not start it. */
  public static String mask(List<String> words) {
    var shown = new StringJoiner(" ");
    boolean valueFollows = false;
    for (String word : List.of(String.join(" ", words).split(" ", -1))) {
      shown.add(valueFollows && !isScheme(word) ? MASK : maskNamedValue(word));
      valueFollows = isScheme(word) || announcesSecret(word);
    }
    String masked = URL_PASSWORD.matcher(shown.toString()).replaceAll("$1" + MASK + "@");
    masked = SHORT_OPTION.matcher(masked).replaceAll("$1" + MASK);
    return SECRET_VALUE.matcher(masked).replaceAll(MASK);
  }

  private static boolean isWithheld(String name, String value, CommandPolicy policy) {
    String upper = name.toUpperCase(Locale.ROOT);
    if (upper.startsWith("FLEETBRIDGE_")) {
      return true;
    }
    return !policy.keepEnv().contains(name)
        && (SECRET_NAME.matcher(name).find()
            || URL_PASSWORD.matcher(value).find()
            || policy.stripEnv().stream()
                .anyMatch(part -> upper.contains(part.toUpperCase(Locale.ROOT))));
  }

  private static boolean isScheme(String word) {
    return word.equalsIgnoreCase("bearer") || word.equalsIgnoreCase("basic");
  }

  /** Whether it is an option or header whose value is the next word. */
  private static boolean announcesSecret(String word) {
    return (word.startsWith("-") || word.endsWith(":"))
        && !word.contains("=")
        && SECRET_NAME.matcher(word.replace(":", "")).find();
  }

  private static String maskNamedValue(String word) {
    for (Matcher pair = NAMED_VALUE.matcher(word); pair.find(); ) {
      if (SECRET_NAME.matcher(pair.group(1)).find()) {
        return word.substring(0, pair.end()) + MASK;
      }
    }
    return word;
  }
}
