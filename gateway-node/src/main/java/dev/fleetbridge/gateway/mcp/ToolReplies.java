package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Utf8Text;
import dev.fleetbridge.protocol.link.Attachment;
import dev.fleetbridge.protocol.link.Reply;

/** A tool's reply as an MCP result. */
final class ToolReplies {
  private ToolReplies() {}

  static ObjectNode resultOf(Reply reply, boolean structured) {
    ObjectNode result = Json.object();
    ArrayNode content = result.putArray("content");
    if (reply.hasFailure()) {
      content.addObject().put("type", "text").put("text", Problem.of(reply.getFailure()).render());
      return result.put("isError", true);
    }
    content.addObject().put("type", "text").putPOJO("text", new Utf8Text(reply.getBody()));
    for (Attachment image : reply.getImagesList()) {
      content
          .addObject()
          .put("type", "image")
          .put("mimeType", image.getMimeType())
          .put("data", image.getData().toByteArray());
    }
    // Parsed and not pasted, so that a device cannot write into the response around it.
    return structured
        ? result.set("structuredContent", Json.parse(reply.getBody().toByteArray()))
        : result;
  }
}
