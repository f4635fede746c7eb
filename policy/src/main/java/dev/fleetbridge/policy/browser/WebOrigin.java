package dev.fleetbridge.policy.browser;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The scheme, host and port of an http or https address. */
public record WebOrigin(String scheme, String host, int port) {
  static final String HOST = "[a-z0-9_.-]+|\\[[0-9a-f:]+]";

  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?:blob:)?(https?)://(?:[^/?#@\\\\]*@)?(" + HOST + ")(?::(\\d{1,5}))?(?:/|\\z)");

  /**
   * Reads an address in the form that Chrome writes. Any other spelling has no origin, so Chrome
   * and this cannot disagree about where an address leads.
   */
  public static Optional<WebOrigin> of(String url) {
    Matcher parts = ADDRESS.matcher(url);
    if (!parts.lookingAt()) {
      return Optional.empty();
    }
    String scheme = parts.group(1);
    int port = parts.group(3) == null ? defaultPort(scheme) : Integer.parseInt(parts.group(3));
    return Optional.of(new WebOrigin(scheme, parts.group(2), port));
  }

  private static int defaultPort(String scheme) {
    return scheme.equals("https") ? 443 : 80;
  }

  @Override
  public String toString() {
    return scheme + "://" + host + (port == defaultPort(scheme) ? "" : ":" + port);
  }
}
