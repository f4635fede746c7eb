package dev.fleetbridge.device.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.device.upstream.catalog.Catalog;
import dev.fleetbridge.device.upstream.catalog.DeviceArgument;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.link.Dialogue;
import dev.fleetbridge.protocol.mcp.MirroredHeaders;
import dev.fleetbridge.protocol.tools.UpstreamCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A call in the server's own words.
 *
 * @param headers those that repeat its arguments over HTTP
 */
record Request(
    UpstreamCall call,
    String method,
    ObjectNode params,
    Map<String, String> headers,
    boolean changes) {
  /** What a gateway may ask besides a tool. None of it changes anything. */
  static final Set<String> METHODS =
      Set.of("prompts/get", "resources/read", "resources/subscribe", "completion/complete");

  static Request ofTool(UpstreamCall call, Catalog.Entry tool) {
    ObjectNode arguments = DeviceArgument.restore(call.arguments(), tool.renamesDevice());
    var headers = new HashMap<String, String>();
    tool.headers()
        .forEach(
            (header, pointer) -> {
              JsonNode value = arguments.at(pointer);
              if (value.isValueNode() && !value.isNull()) {
                headers.put(header, MirroredHeaders.encode(value.asText()));
              }
            });
    return new Request(
        call,
        "tools/call",
        Json.object().put("name", tool.ownName()).set("arguments", arguments),
        headers,
        !tool.isReadOnly());
  }

  static Request of(UpstreamCall call, String method, Catalog catalog) {
    ObjectNode params = call.arguments().deepCopy();
    ObjectNode naming = params.get("ref") instanceof ObjectNode ref ? ref : params;
    Catalog.Entry prompt = catalog.prompts().get(naming.path("name").asText());
    if (prompt != null) {
      naming.put("name", prompt.ownName());
      if (params.get("arguments") instanceof ObjectNode arguments) {
        params.set("arguments", DeviceArgument.restore(arguments, prompt.renamesDevice()));
      }
    }
    return new Request(call, method, params, Map.of(), false);
  }

  /** The parameters for one round. A modern server gets the client's answers here. */
  ObjectNode paramsFor(
      Dialogue dialogue, Optional<JsonNode> answers, Optional<JsonNode> serverState) {
    ObjectNode all = Json.object().setAll(params);
    all.remove(List.of("_meta", "inputResponses", "requestState"));
    if (!dialogue.getMeta().isEmpty()
        && Json.parse(dialogue.getMeta().toByteArray()) instanceof ObjectNode meta) {
      all.set("_meta", meta);
    }
    answers.ifPresent(given -> all.set("inputResponses", given));
    serverState.ifPresent(state -> all.set("requestState", state));
    return all;
  }
}
