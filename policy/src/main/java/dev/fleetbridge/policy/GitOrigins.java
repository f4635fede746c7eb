package dev.fleetbridge.policy;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reduces the ways to write a git remote to one name, so that clones can be told to be alike. */
public final class GitOrigins {
  /** What a name looks like. A gateway checks it again, since a device says it. */
  public static final Pattern NAME =
      Pattern.compile("[a-z0-9._\\[\\]:-]{1,253}/[^\\s\\p{Cntrl}]{1,400}");

  private static final Pattern ORIGIN = Pattern.compile("\\[\\s*(?i:remote)\\s+\"origin\"\\s*].*");
  private static final Pattern URL_KEY = Pattern.compile("(?i:url)\\s*=\\s*\"?([^\\s\"]++).*");
  private static final String HOST = "(\\[[^]/]++]|[^/:@\\[\\\\]{2,}+)";
  private static final Pattern URL =
      Pattern.compile(
          "(?:https?|ssh|git|git\\+ssh)://(?:[^/]*@)?" + HOST + "(?::\\d*+)?/([^?#]++).*");
  private static final Pattern SCP = Pattern.compile("(?:[^/]*@)?" + HOST + ":(?!//)(.++)");

  private GitOrigins() {}

  /** The origin in the text of a repository's config, unless it has none or is a local path. */
  public static Optional<String> in(String config) {
    boolean inOrigin = false;
    for (String line : config.replace("\uFEFF", "").lines().map(String::strip).toList()) {
      Matcher url = URL_KEY.matcher(line);
      if (line.startsWith("[")) {
        inOrigin = ORIGIN.matcher(line).matches();
      } else if (inOrigin && url.matches()) {
        return nameOf(url.group(1));
      }
    }
    return Optional.empty();
  }

  /** Host and path in lower case, without scheme, credentials, port or ".git". */
  public static Optional<String> nameOf(String remote) {
    String text = remote.toLowerCase(Locale.ROOT);
    Matcher parts = (text.contains("://") ? URL : SCP).matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String path =
        Stream.of(parts.group(2).split("/", -1))
            .filter(step -> !step.isEmpty())
            .collect(joining("/"));
    return Optional.of(parts.group(1) + "/" + path.replaceFirst("\\.git$", ""))
        .filter(NAME.asMatchPredicate());
  }
}
