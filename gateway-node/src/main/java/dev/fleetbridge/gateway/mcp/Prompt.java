package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.mcp.RpcError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A prompt that is one message from the user.
 *
 * @param text makes the message from the arguments that were given. It must not block
 */
public record Prompt(
    String name,
    String description,
    List<Argument> arguments,
    Function<Map<String, String>, String> text) {
  public record Argument(String name, String description, boolean required) {}

  ObjectNode listing() {
    return Json.object()
        .put("name", name)
        .put("description", description)
        .set("arguments", Json.tree(arguments));
  }

  ObjectNode get(JsonNode given) {
    var values = new HashMap<String, String>();
    for (Argument argument : arguments) {
      JsonNode value = given.path(argument.name());
      if (value.isValueNode() && !value.isNull()) {
        values.put(argument.name(), value.asText());
      } else if (argument.required()) {
        throw new RpcError(
            200,
            RpcError.INVALID_PARAMS,
            "The prompt %s needs the argument %s.".formatted(name, argument.name()));
      }
    }
    ObjectNode result = Json.object().put("description", description);
    result
        .putArray("messages")
        .addObject()
        .put("role", "user")
        .putObject("content")
        .put("type", "text")
        .put("text", text.apply(values));
    return result;
  }
}
