package dev.fleetbridge.gateway.oauth;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Where an authorization code may be sent. Whoever is there gets what the owner granted. */
public record RedirectRule(List<String> hosts, List<String> schemes) {
  public static final int MAX_CHARS = 512;

  private static final String ANY = "*";
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

  /** For the clients whose addresses the owner typed. */
  public static final RedirectRule ANY_HOST = new RedirectRule(List.of(ANY), List.of());

  public boolean allows(String redirect) {
    return parse(redirect).filter(this::allows).isPresent();
  }

  private boolean allows(URI uri) {
    boolean listed = hosts.contains(ANY) || hosts.stream().anyMatch(hostOf(uri)::equalsIgnoreCase);
    return switch (uri.getScheme().toLowerCase(Locale.ROOT)) {
      case "https" -> listed;
      case "http" -> listed && isLoopback(uri);
      default -> schemes.stream().anyMatch(uri.getScheme()::equalsIgnoreCase);
    };
  }

  /** Exactly, except that a program on loopback takes whichever port is free (RFC 8252). */
  public static boolean matches(String registered, String asked) {
    return registered.equals(asked)
        || withoutLoopbackPort(registered)
            .filter(bare -> withoutLoopbackPort(asked).equals(Optional.of(bare)))
            .isPresent();
  }

  public static boolean isLoopback(URI uri) {
    return LOOPBACK.contains(hostOf(uri));
  }

  private static Optional<List<String>> withoutLoopbackPort(String redirect) {
    return parse(redirect)
        .filter(RedirectRule::isLoopback)
        .map(
            uri ->
                List.of(
                    uri.getScheme(),
                    hostOf(uri),
                    uri.getRawPath().isEmpty() ? "/" : uri.getRawPath(),
                    Objects.toString(uri.getRawQuery(), "")));
  }

  /** Empty unless it is an absolute ASCII URI with a host, and with no user or fragment. */
  public static Optional<URI> parse(String text) {
    try {
      return Optional.of(new URI(text))
          .filter(uri -> text.length() <= MAX_CHARS && uri.toASCIIString().equals(text))
          .filter(uri -> uri.isAbsolute() && uri.getHost() != null)
          .filter(uri -> uri.getRawUserInfo() == null && uri.getRawFragment() == null);
    } catch (URISyntaxException malformed) {
      return Optional.empty();
    }
  }

  private static String hostOf(URI uri) {
    return Objects.toString(uri.getHost(), "").toLowerCase(Locale.ROOT);
  }
}
