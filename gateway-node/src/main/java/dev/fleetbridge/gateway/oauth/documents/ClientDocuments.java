package dev.fleetbridge.gateway.oauth.documents;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.gateway.oauth.Client;
import dev.fleetbridge.gateway.oauth.OAuthFault;
import dev.fleetbridge.gateway.oauth.RedirectRule;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.ssl.SSLContexts;

/** Reads the clients whose id is the URL of their metadata, and keeps them as their server says. */
public final class ClientDocuments {
  private static final Duration FETCH_LIMIT = Duration.ofSeconds(5);
  private static final long MAX_AGE_SECONDS = 86_400;
  private static final int MAX_KEPT = 64;
  private static final Pattern MAX_AGE = Pattern.compile("(?<![\\w-])max-age=(\\d{1,18})");

  private record Kept(Client client, Instant until) {}

  private final GuardedFetch fetch;
  private final RedirectRule redirects;
  private final InstantSource clock;
  private final Map<String, Kept> kept = new ConcurrentHashMap<>();

  public static ClientDocuments onTheInternet(RedirectRule redirects, InstantSource clock) {
    return new ClientDocuments(
        new GuardedFetch(PublicAddresses::isPublic, SSLContexts.createSystemDefault(), FETCH_LIMIT),
        redirects,
        clock);
  }

  ClientDocuments(GuardedFetch fetch, RedirectRule redirects, InstantSource clock) {
    this.fetch = fetch;
    this.redirects = redirects;
    this.clock = clock;
  }

  public Client find(String id) {
    Instant now = clock.instant();
    kept.values().removeIf(entry -> !entry.until().isAfter(now));
    Kept known = kept.get(id);
    if (known != null) {
      return known.client();
    }
    GuardedFetch.Fetched fetched = fetched(urlOf(id));
    Client client = described(id, fetched.json(), now);
    if (kept.size() < MAX_KEPT) {
      kept.put(id, new Kept(client, now.plusSeconds(lifeOf(fetched.cacheControl()))));
    }
    return client;
  }

  private GuardedFetch.Fetched fetched(URI url) {
    try {
      return fetch.get(url);
    } catch (IOException failure) {
      throw unusable("cannot be fetched: " + failure.getMessage());
    } catch (Refusal malformed) {
      throw unusable("is not JSON");
    }
  }

  private static URI urlOf(String id) {
    return RedirectRule.parse(id)
        .filter(url -> url.getScheme().equals("https") && url.getPort() <= 65_535)
        .filter(url -> url.getRawPath().length() > 1)
        .filter(url -> !url.getPath().matches(".*/\\.\\.?(/.*)?"))
        .orElseThrow(() -> unusable("must be at an https:// URL with a plain path"));
  }

  private Client described(String id, JsonNode document, Instant now) {
    if (!id.equals(document.path("client_id").textValue())) {
      throw unusable("has a client_id that is not its own URL");
    }
    if (!document.path("client_name").isTextual()) {
      throw unusable("has no client_name");
    }
    // A client that prefers signed assertions may still list `none` among the ways that it knows.
    if (!document.path("token_endpoint_auth_method").asText("none").equals("none")
        && document
            .path("token_endpoint_auth_methods_supported")
            .valueStream()
            .noneMatch(method -> method.asText().equals("none"))) {
      throw unusable("does not allow the token_endpoint_auth_method none");
    }
    return Client.described(id, Client.Kind.DOCUMENT, document, redirects, now);
  }

  private static long lifeOf(String cacheControl) {
    String directives = cacheControl.toLowerCase(Locale.ROOT);
    Matcher age = MAX_AGE.matcher(directives);
    return directives.contains("no-store") || directives.contains("no-cache") || !age.find()
        ? 0
        : Math.min(Long.parseLong(age.group(1)), MAX_AGE_SECONDS);
  }

  private static OAuthFault unusable(String why) {
    return OAuthFault.of("invalid_client", "The client's metadata document " + why + ".");
  }
}
