package dev.fleetbridge.device.upstream.transport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.mcp.Ability;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Opens a conversation with a server, and finds out which era it speaks. It blocks. */
public record Handshake(Peer peer, int abilities, long deadline) {
  /** Some legacy servers ignore a request that comes before {@code initialize}. */
  private static final Duration SILENCE = Duration.ofSeconds(2);

  /** What is known of a server's era. */
  public enum Era {
    UNKNOWN,
    MODERN,
    LEGACY
  }

  /** How it went. */
  public sealed interface Outcome {}

  public record Agreed(JsonNode capabilities) implements Outcome {}

  /** Finding the era out has spoilt this process. A new one will work. */
  public record StartAgain(Era era) implements Outcome {}

  public Outcome shake(Era known) {
    if (known == Era.LEGACY) {
      return agreeOn(initialize());
    }
    peer.speak(Revisions.MODERN);
    CompletableFuture<JsonNode> discovery = peer.request("server/discover", Json.object());
    boolean mayIgnore = known == Era.UNKNOWN && !peer.transport().isHttp();
    long wait =
        Math.min(mayIgnore ? SILENCE.toNanos() : Long.MAX_VALUE, deadline - System.nanoTime());
    discovery.handle((_, _) -> true).completeOnTimeout(false, wait, TimeUnit.NANOSECONDS).join();
    if (isModern(discovery)) {
      return modern(discovery);
    }
    try {
      JsonNode welcome = initialize();
      if (!isModern(discovery)) {
        return agreeOn(welcome);
      }
      return welcome.has("result") ? new StartAgain(Era.MODERN) : modern(discovery);
    } catch (Refusal failed) {
      if (mayIgnore && peer.ended().isDone()) {
        return new StartAgain(isModern(discovery) ? Era.MODERN : Era.LEGACY);
      }
      throw failed;
    }
  }

  private static boolean isModern(CompletableFuture<JsonNode> discovery) {
    return discovery.state() == Future.State.SUCCESS
        && discovery
            .join()
            .at("/result/supportedVersions")
            .valueStream()
            .anyMatch(version -> version.asText().equals(Revisions.MODERN));
  }

  private Agreed modern(CompletableFuture<JsonNode> discovery) {
    peer.speak(Revisions.MODERN);
    return new Agreed(discovery.join().at("/result/capabilities"));
  }

  private JsonNode initialize() {
    peer.speak("");
    ObjectNode capabilities = Ability.capabilitiesOf(abilities);
    if (Ability.ROOTS.isIn(abilities)) {
      capabilities.withObjectProperty("roots").put("listChanged", true);
    }
    ObjectNode params = Json.object().put("protocolVersion", Revisions.LEGACY.getFirst());
    params.<ObjectNode>set("capabilities", capabilities).set("clientInfo", Peer.IDENTITY);
    CompletableFuture<JsonNode> welcome = peer.request("initialize", params);
    if (peer.ended().isDone()) {
      throw new Refusal(peer.ended().join());
    }
    return peer.await(welcome, deadline);
  }

  private Agreed agreeOn(JsonNode welcome) {
    String revision = welcome.at("/result/protocolVersion").asText();
    if (!revision.matches("\\d{4}-\\d\\d-\\d\\d")) {
      throw new Refusal(
          Troubles.unavailable(
              peer.server(), "refused to initialize: " + peer.complaintIn(welcome) + "."));
    }
    peer.speak(revision.equals(Revisions.MODERN) ? Revisions.LEGACY.getFirst() : revision);
    CompletableFuture<?> told =
        peer.transport()
            .send(
                RpcRequest.notification("notifications/initialized", Json.object()),
                peer.headers());
    peer.await(told.thenApply(_ -> welcome), deadline);
    peer.transport().listen(peer.headers());
    return new Agreed(welcome.at("/result/capabilities"));
  }
}
