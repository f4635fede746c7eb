package dev.fleetbridge.device.uplink;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Joining;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.protocol.shape.Shapes;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Asks a gateway for an invite by its URL. The answer names the key that this machine will trust,
 * so it is taken only over HTTPS with a certificate that Java trusts, or from this machine itself.
 */
public final class JoinRequest implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofSeconds(15);
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final int MAX_ANSWER_BYTES = 16 * 1024;
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[?::1]?");

  private final URI gateway;
  private final HttpClient http;
  private final String keyPin;

  public static boolean isUrl(String word) {
    return word.contains("://");
  }

  /** Any path in the URL, such as /mcp, is dropped. */
  public JoinRequest(String url, @Nullable URI proxy, String keyPin) {
    gateway = originOf(url);
    this.keyPin = keyPin;
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(
                proxy == null || isLoopback(gateway.getHost())
                    ? HttpClient.Builder.NO_PROXY
                    : ProxySelector.of(ConnectProxy.addressOf(proxy)))
            .build();
  }

  public String confirmUrl() {
    return gateway + Joining.CONFIRM_PATH;
  }

  public Joining.Ticket ask(String hostname, String platform) throws InterruptedException {
    Joining.Ticket ticket =
        post(Joining.ASK_PATH, new Joining.Ask(keyPin, hostname, platform), Joining.Ticket.class);
    if (isLoopback(Invite.decode(ticket.invite()).host()) && !isLoopback(gateway.getHost())) {
      throw new Refusal(
          ErrorCode.GATEWAY_UNREACHABLE,
          "That gateway takes devices only from its own machine.",
          "Its owner can start it with `up --device-host ADDR`.");
    }
    return ticket;
  }

  /** Returns once the owner has confirmed the code. It outlasts a restart of the gateway. */
  public void awaitOwner(Joining.Ticket ticket) throws InterruptedException {
    var poll = new Joining.Poll(Invite.decode(ticket.invite()).secret(), keyPin);
    Instant end = Instant.now().plusSeconds(ticket.seconds());
    Joining.State state = Joining.State.WAITING;
    while (state == Joining.State.WAITING) {
      Thread.sleep(POLL);
      try {
        state = post(Joining.POLL_PATH, poll, Joining.Answer.class).state();
      } catch (Refusal refusal) {
        if (refusal.problem().code() == ErrorCode.INVITE_INVALID || Instant.now().isAfter(end)) {
          throw refusal;
        }
      }
    }
    if (state == Joining.State.REJECTED) {
      throw new Refusal(
          ErrorCode.FORBIDDEN,
          "The gateway's owner turned this machine away.",
          "Ask them why before you try again.");
    }
  }

  private <T> T post(String path, Object body, Class<T> answer) throws InterruptedException {
    var request =
        HttpRequest.newBuilder(gateway.resolve(path))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body)))
            .build();
    try {
      var bounded =
          HttpResponse.BodyHandlers.limiting(
              HttpResponse.BodyHandlers.ofByteArray(), MAX_ANSWER_BYTES);
      return read(
          http.sendAsync(request, bounded).get(LIMIT.toSeconds(), TimeUnit.SECONDS), answer);
    } catch (ExecutionException | TimeoutException e) {
      throw new Refusal(
          ErrorCode.GATEWAY_UNREACHABLE,
          "Cannot ask %s: %s.".formatted(gateway, requireNonNullElse(e.getCause(), e)),
          "Check the URL, and that Java trusts its certificate. An invite from `fleetbridge invite` needs neither.");
    }
  }

  private <T> T read(HttpResponse<byte[]> response, Class<T> answer) {
    if (!response.headers().firstValue("Content-Type").orElse("").startsWith("application/json")) {
      throw new Refusal(
          ErrorCode.GATEWAY_UNREACHABLE,
          "%s answered HTTP %s, and not as a gateway does."
              .formatted(gateway, response.statusCode()),
          "Give the URL of its dashboard.");
    }
    JsonNode json = Json.parse(response.body());
    if (response.statusCode() == 200) {
      return Shapes.read(answer, json);
    }
    JsonNode error = json.path("error");
    // The site guard refuses in the form that MCP clients read.
    String code =
        error.path("code").isTextual() ? error.path("code").asText() : ErrorCode.FORBIDDEN.name();
    throw new Refusal(
        Problem.of(
            code,
            Visible.escape(error.path("message").asText()),
            Visible.escape(error.path("remedy").asText())));
  }

  private static URI originOf(String url) {
    try {
      var given = new URI(url.strip());
      String scheme = requireNonNullElse(given.getScheme(), "").toLowerCase(Locale.ROOT);
      if (given.getHost() != null
          && given.getPort() <= 0xFFFF
          && (scheme.equals("https") || (scheme.equals("http") && isLoopback(given.getHost())))) {
        return new URI(scheme, null, given.getHost(), given.getPort(), null, null, null);
      }
    } catch (URISyntaxException malformed) {
      // It gets the same advice as any other wrong form.
    }
    throw new Refusal(
        ErrorCode.INVALID_ARGUMENT,
        Names.quote(url)
            + " is not an https:// URL. Over plain HTTP, anyone on the way could pose as the gateway.",
        "Give the gateway's HTTPS address, or an invite from `fleetbridge invite NAME`.");
  }

  private static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host).matches();
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
