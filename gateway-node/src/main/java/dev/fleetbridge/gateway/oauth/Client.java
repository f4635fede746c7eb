package dev.fleetbridge.gateway.oauth;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Names;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An application that may ask the owner for a grant.
 *
 * @param name what it calls itself, which proves nothing
 * @param approvedAt when the owner first consented to it, if ever
 */
public record Client(
    String id,
    String name,
    Kind kind,
    List<String> redirectUris,
    Instant createdAt,
    @Nullable Instant approvedAt) {
  private static final int MAX_NAME_CHARS = 80;
  private static final int MAX_REDIRECTS = 16;

  /** How the gateway came to know it. */
  public enum Kind {
    /** It registered itself. */
    REGISTERED,
    /** Its id is the URL of its metadata. */
    DOCUMENT,
    /** The owner added it. */
    MANUAL
  }

  /** Reads RFC 7591 metadata. Addresses that are not allowed are left out, if one remains. */
  public static Client described(
      String id, Kind kind, JsonNode metadata, RedirectRule rule, Instant now) {
    JsonNode asked = metadata.path("redirect_uris");
    if (!asked.isArray() || asked.isEmpty() || asked.size() > MAX_REDIRECTS) {
      throw OAuthFault.of(
          "invalid_redirect_uri", "redirect_uris must list 1 to " + MAX_REDIRECTS + " URIs.");
    }
    List<String> allowed =
        asked.valueStream().map(JsonNode::asText).filter(rule::allows).distinct().toList();
    if (allowed.isEmpty()) {
      throw OAuthFault.of("invalid_redirect_uri", notAllowed(asked.get(0).asText()));
    }
    String name = metadata.path("client_name").asText("").strip();
    return new Client(id, name.isEmpty() ? "Unnamed client" : cut(name), kind, allowed, now, null);
  }

  public static String notAllowed(String redirect) {
    return "Codes may not be sent to "
        + Names.quote(redirect)
        + ". It must be HTTPS, or HTTP on loopback, and its host must be in oauth.allowed_redirect_hosts in gateway.yaml. Any other scheme must be in oauth.allowed_redirect_schemes.";
  }

  /** PostgreSQL cannot store a NUL, and a name has no need of any control character. */
  private static String cut(String name) {
    return name.codePoints()
        .limit(MAX_NAME_CHARS)
        .mapToObj(point -> Character.isISOControl(point) ? " " : Character.toString(point))
        .collect(Collectors.joining());
  }
}
