package dev.fleetbridge.device.upstream.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import java.util.List;

/** Our {@code device} argument picks the device, so a server's own goes by another name. */
public final class DeviceArgument {
  private static final String OURS = "device";
  private static final String THEIRS = "upstream_device";

  private DeviceArgument() {}

  /** Renames it in the listing of a tool or prompt, and says whether there was one. */
  static boolean renameIn(ObjectNode entry) {
    if (entry.at("/inputSchema/properties") instanceof ObjectNode properties
        && properties.has(OURS)) {
      properties.set(THEIRS, properties.remove(OURS));
      if (entry.at("/inputSchema/required") instanceof ArrayNode required) {
        List<String> names = required.valueStream().map(JsonNode::asText).toList();
        required.removeAll();
        names.forEach(name -> required.add(name.equals(OURS) ? THEIRS : name));
      }
      return true;
    }
    for (JsonNode argument : entry.path("arguments")) {
      if (argument instanceof ObjectNode named && named.path("name").asText().equals(OURS)) {
        named.put("name", THEIRS);
        return true;
      }
    }
    return false;
  }

  /** The arguments as the server knows them. */
  public static ObjectNode restore(ObjectNode given, boolean renamed) {
    if (!renamed && !given.has(OURS)) {
      return given;
    }
    ObjectNode arguments = Json.object().<ObjectNode>setAll(given).without(OURS);
    return renamed && arguments.has(THEIRS)
        ? arguments.set(OURS, arguments.remove(THEIRS))
        : arguments;
  }
}
