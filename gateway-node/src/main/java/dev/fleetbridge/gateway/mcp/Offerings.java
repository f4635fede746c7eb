package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The prompts and resources of the gateway's own features, as one caller sees them. They come
 * before any upstream server's of the same name.
 *
 * @param toolMeta the {@code _meta} that {@code tools/list} gives a tool, by the tool's name
 */
public record Offerings(
    List<Prompt> prompts, List<Resource> resources, Map<String, ObjectNode> toolMeta) {
  public static final Offerings NONE = new Offerings(List.of(), List.of(), Map.of());

  Optional<Prompt> prompt(String name) {
    return prompts.stream().filter(prompt -> prompt.name().equals(name)).findFirst();
  }

  Optional<Resource> resource(String uri) {
    return resources.stream().filter(resource -> resource.uri().equals(uri)).findFirst();
  }

  /** Listings are shared between callers, so one that gains something is copied. */
  ObjectNode withMeta(ObjectNode tool) {
    ObjectNode meta = toolMeta.get(tool.path("name").asText());
    return meta == null ? tool : Json.object().<ObjectNode>setAll(tool).set("_meta", meta);
  }
}
