package dev.fleetbridge.policy.browser;

import dev.fleetbridge.protocol.Names;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One entry of a list of domains. Without a port it matches any. */
public record DomainRule(String host, boolean withSubdomains, @Nullable Integer port) {
  private static final Pattern FORM =
      Pattern.compile("(\\*\\.)?((?!\\.)(?:" + WebOrigin.HOST + "))(?::(\\d{1,5}))?");

  static DomainRule parse(String text) {
    Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          Names.quote(text)
              + " is not a domain. Write example.com, \"*.example.com\" or localhost:3000, with no scheme or path, and an international name in its xn-- form.");
    }
    return new DomainRule(
        withoutFinalDot(parts.group(2)),
        parts.group(1) != null,
        parts.group(3) == null ? null : Integer.valueOf(parts.group(3)));
  }

  boolean matches(WebOrigin origin) {
    String other = withoutFinalDot(origin.host());
    return (port == null || port == origin.port())
        && (other.equals(host) || (withSubdomains && other.endsWith("." + host)));
  }

  private static String withoutFinalDot(String host) {
    return host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
  }
}
