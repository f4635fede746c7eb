package dev.fleetbridge.gateway.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.gateway.http.WebRequest;
import dev.fleetbridge.gateway.http.WebResponses;
import dev.fleetbridge.gateway.store.Rows;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.headers.Cookie;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;

/**
 * The owner's browser sessions. A session is two secrets, and neither is worth anything alone.
 *
 * <p>The cookie is out of every script's reach, but browsers send it to all ports of a host, so any
 * server on localhost may learn it. The key is in the page's storage, which no other port or site
 * can read, and it is never sent unless one of our scripts adds it: it is also the CSRF token.
 */
public record OwnerSessions(Store store, InstantSource clock) {
  public static final String KEY_HEADER = "Fleetbridge-Owner-Key";
  public static final String KEY_FIELD = "owner_key";
  static final Duration LIFETIME = Duration.ofHours(12);
  private static final int SECRET_BYTES = 24;

  /** Whether the signed-in owner sent this, from one of the gateway's own pages. */
  public boolean isOwner(WebRequest request) {
    return isSameOrigin(request)
        && hashesIn(request).stream()
            .anyMatch(
                hash ->
                    store.read(
                        database ->
                            Rows.exist(
                                database,
                                "SELECT 1 FROM owner_sessions WHERE secret_hash = ? AND expires_at > ?",
                                hash,
                                clock.millis())));
  }

  /** The session check and the CSRF check in one. */
  public void requireOwner(WebRequest request) {
    requireSameOrigin(request);
    if (!isOwner(request)) {
      throw new Refusal(
          ErrorCode.UNAUTHORIZED,
          "Only the gateway's owner may do this, and you are not signed in.",
          "Run `fleetbridge dashboard`, and open its link.");
    }
  }

  /**
   * For a page that is reached by a link, perhaps from another site: what to send instead of it
   * until the owner is known. A navigation cannot carry the key, so the browser is first sent a
   * page that posts it to the same URL. If that fails, it goes to sign in, and then comes back.
   */
  public Optional<HttpResponse> challenge(WebRequest request) {
    if (isOwner(request)) {
      return Optional.empty();
    }
    return Optional.of(
        request.method().equals("GET")
            ? OwnerPages.page(
                "One moment",
                "<form method=\"post\" data-submit-at-once></form><noscript>This page needs JavaScript.</noscript>")
            : OwnerPages.secure(
                WebResponses.redirect(
                    SignInLinks.PATH + "?next=" + URLEncoder.encode(request.target(), UTF_8))));
  }

  /** Starts a session for someone who has proved to be the owner. The body holds the key. */
  public HttpResponse open(WebRequest request) {
    String cookie = Secrets.hex(SECRET_BYTES);
    String key = Secrets.hex(SECRET_BYTES);
    store.transact(
        database -> {
          database.execute("DELETE FROM owner_sessions WHERE expires_at <= ?", clock.millis());
          return database.execute(
              "INSERT INTO owner_sessions (secret_hash, expires_at) VALUES (?, ?)",
              hash(cookie, key),
              clock.millis() + LIFETIME.toMillis());
        });
    return WebResponses.json(Map.of("key", key)).addHeader(setCookie(request, cookie, LIFETIME));
  }

  public HttpResponse close(WebRequest request) {
    hashesIn(request)
        .forEach(
            hash ->
                store.transact(
                    database ->
                        database.execute(
                            "DELETE FROM owner_sessions WHERE secret_hash = ?", hash)));
    return WebResponses.json(Map.of()).addHeader(setCookie(request, "", Duration.ZERO));
  }

  /** Signs every browser out, and voids the links that are still unused. */
  public int closeAll() {
    return store.transact(
        database -> {
          database.execute("DELETE FROM owner_links");
          return database.execute("DELETE FROM owner_sessions");
        });
  }

  public static void requireSameOrigin(WebRequest request) {
    if (!isSameOrigin(request)) {
      throw new Refusal(
          ErrorCode.FORBIDDEN,
          "Another site's page may not act as the owner.",
          "Use the dashboard itself.");
    }
  }

  /** The browser's own word comes first, because a proxy may have rewritten Host. */
  private static boolean isSameOrigin(WebRequest request) {
    String site = request.header("Sec-Fetch-Site");
    String origin = request.header("Origin");
    return site.isEmpty()
        ? origin.isEmpty() || origin.endsWith("://" + request.header("Host"))
        : site.equals("same-origin");
  }

  /** Another port's server can plant a cookie of the same name, which must not hide ours. */
  private static List<String> hashesIn(WebRequest request) {
    String key = request.form().getOrElse(KEY_FIELD, request.header(KEY_HEADER));
    var hashes = new ArrayList<String>();
    for (Cookie header : request.http().getHeaders(Cookie.class)) {
      for (var cookie : header.getCookies()) {
        if (!key.isEmpty() && cookie.name().equals(cookieName(request)) && hashes.size() < 8) {
          hashes.add(hash(cookie.value(), key));
        }
      }
    }
    return hashes;
  }

  private static String hash(String cookie, String key) {
    return Sha256.hex(cookie + " " + key);
  }

  /** The port keeps the sessions of two gateways on one host apart. */
  private static String cookieName(WebRequest request) {
    return "fleetbridge_owner_" + request.http().getUri().port();
  }

  private static RawHeader setCookie(WebRequest request, String value, Duration lifetime) {
    return RawHeader.create(
        "Set-Cookie",
        "%s=%s; Path=/; Max-Age=%s; HttpOnly; SameSite=Strict%s"
            .formatted(
                cookieName(request),
                value,
                lifetime.toSeconds(),
                request.header("Origin").startsWith("https:") ? "; Secure" : ""));
  }
}
