package dev.fleetbridge.bench.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** The answer to a tool call, and the time from sending the call to having all of it. */
public record Reply(String text, boolean isError, long nanos) {
  public static final ObjectMapper JSON = new ObjectMapper();

  /** Reads a JSON-RPC response, which must be the result of the request with this id. */
  static Reply of(JsonNode response, long id, long nanos) {
    JsonNode result = response.path("result");
    if (response.path("id").asLong(-1) != id || !result.path("content").isArray()) {
      throw new WrongReply("the result of request " + id, response.toString());
    }
    JsonNode content = result.path("content");
    String text =
        content.size() == 1
            ? content.path(0).path("text").asText()
            : String.join("\n", content.findValuesAsText("text"));
    return new Reply(text, result.path("isError").asBoolean(), nanos);
  }

  boolean isBusy() {
    return isError && text.startsWith("BUSY:");
  }

  Reply checkedBy(Call call) throws IOException {
    if (isError) {
      throw new WrongReply(call.tool() + " to succeed", text);
    }
    call.check().verify(text);
    return this;
  }
}
