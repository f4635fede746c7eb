package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.gateway.sharding.Audience;
import dev.fleetbridge.gateway.upstream.Origin;
import dev.fleetbridge.gateway.upstream.Relay;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.mcp.ListKind;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds prompts and resources: first among the gateway's own, then among the upstream servers'. */
final class Offered {
  private static final int MAX_URI_CHARS = 4096;

  private Offered() {}

  /** Who answers a request. */
  sealed interface Answerer {}

  record Here(ObjectNode result) implements Answerer {}

  record OnDevice(Function<Audience, OpenCall> starter) implements Answerer {}

  static List<ObjectNode> list(ListKind kind, Endpoint endpoint) {
    Offerings own = endpoint.offerings();
    Stream<ObjectNode> ours =
        switch (kind) {
          case TOOLS -> endpoint.tools().stream().map(own::withMeta);
          case PROMPTS -> own.prompts().stream().map(Prompt::listing);
          case RESOURCES -> own.resources().stream().map(Resource::listing);
          case TEMPLATES -> Stream.empty();
        };
    var keys = new HashSet<JsonNode>();
    return Stream.concat(
            ours, endpoint.relay().stream().flatMap(relay -> relay.list(kind).stream()))
        .filter(entry -> keys.add(entry.path(kind.key())))
        .toList();
  }

  static Answerer prompt(RpcRequest request, Endpoint endpoint) {
    String name = request.params().path("name").asText();
    return endpoint
        .offerings()
        .prompt(name)
        .<Answerer>map(prompt -> new Here(prompt.get(request.params().path("arguments"))))
        .or(
            () ->
                onDevice(
                    request, endpoint, relay -> promptsOrigin(relay, name, request, "/arguments")))
        .orElseThrow(Offered::noSuchPrompt);
  }

  /** Serves resources/read and resources/subscribe. The gateway's own resources never change. */
  static Answerer resource(RpcRequest request, Endpoint endpoint) {
    String uri = request.params().path("uri").asText();
    boolean reads = request.method().equals("resources/read");
    if (!reads && uri.length() + deviceIn(request).length() > MAX_URI_CHARS) {
      throw new RpcError(
          200,
          RpcError.INVALID_PARAMS,
          "A URI to watch, with its device's name, has at most " + MAX_URI_CHARS + " characters.");
    }
    return endpoint
        .offerings()
        .resource(uri)
        .<Answerer>map(
            resource -> new Here(reads ? Results.cacheable(resource.read()) : Json.object()))
        .or(() -> onDevice(request, endpoint, relay -> relay.withResource(uri, deviceIn(request))))
        .orElseThrow(() -> Results.noSuchResource(request, uri));
  }

  static Answerer completion(RpcRequest request, Endpoint endpoint) {
    JsonNode ref = request.params().path("ref");
    String name = ref.path("name").asText();
    if (endpoint.offerings().prompt(name).isPresent()) {
      ObjectNode none = Json.object();
      none.putObject("completion").putArray("values");
      return new Here(none);
    }
    return onDevice(
            request,
            endpoint,
            relay ->
                ref.has("uri")
                    ? relay.withResource(ref.path("uri").asText(), deviceIn(request))
                    : promptsOrigin(relay, name, request, "/context/arguments"))
        .orElseThrow(
            () ->
                ref.has("uri")
                    ? Results.noSuchResource(request, ref.path("uri").asText())
                    : noSuchPrompt());
  }

  static String deviceIn(RpcRequest request) {
    return request.meta().path(Relay.DEVICE).asText("");
  }

  private static Optional<Origin> promptsOrigin(
      Relay relay, String name, RpcRequest request, String arguments) {
    return relay.withPrompt(
        name, request.params().at(arguments).path(Relay.DEVICE).asText(deviceIn(request)));
  }

  private static Optional<Answerer> onDevice(
      RpcRequest request, Endpoint endpoint, Function<Relay, Optional<Origin>> find) {
    ObjectNode params = Json.object();
    request.params().forEachEntry(params::set);
    params.remove(List.of("_meta", "inputResponses", "requestState"));
    return endpoint
        .relay()
        .flatMap(
            relay ->
                find.apply(relay)
                    .map(
                        origin ->
                            new OnDevice(
                                audience ->
                                    relay.send(origin, request.method(), params, audience))));
  }

  private static RpcError noSuchPrompt() {
    return new RpcError(200, RpcError.INVALID_PARAMS, "There is no such prompt.");
  }
}
