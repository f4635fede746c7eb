package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import java.util.function.Supplier;

/**
 * A text resource.
 *
 * @param meta the {@code _meta} of its listing and its content, left out if empty
 * @param text is asked on each read. It must not block for long
 */
public record Resource(
    String uri, String name, String mimeType, ObjectNode meta, Supplier<String> text) {
  ObjectNode listing() {
    return described().put("name", name);
  }

  ObjectNode read() {
    ObjectNode result = Json.object();
    result.putArray("contents").add(described().put("text", text.get()));
    return result;
  }

  private ObjectNode described() {
    ObjectNode fields = Json.object().put("uri", uri).put("mimeType", mimeType);
    return meta.isEmpty() ? fields : fields.set("_meta", meta);
  }
}
