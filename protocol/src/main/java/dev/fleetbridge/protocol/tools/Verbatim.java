package dev.fleetbridge.protocol.tools;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Reply;

/**
 * An MCP result or error that reaches an MCP client as it is.
 *
 * @param json an object with the field "result" or "error"
 */
public record Verbatim(ByteString json, boolean failed) implements ToolResult {
  public static final String INPUT_REQUIRED = "input_required";

  private static final String REMEDY = "That is the upstream server's own answer.";

  public static Verbatim result(JsonNode result) {
    return of("result", result, result.path("isError").asBoolean());
  }

  public static Verbatim error(JsonNode error) {
    return of("error", error, true);
  }

  /** Asks the client to repeat its request with the answers, and with the state if there is one. */
  public static Verbatim questions(ObjectNode byKey, String state) {
    ObjectNode result = Json.object().put("resultType", INPUT_REQUIRED);
    if (!byKey.isEmpty()) {
      result.set("inputRequests", byKey);
    }
    return result(state.isEmpty() ? result : result.put("requestState", state));
  }

  public static boolean asks(JsonNode result) {
    return INPUT_REQUIRED.equals(result.path("resultType").textValue());
  }

  private static Verbatim of(String field, JsonNode value, boolean failed) {
    return new Verbatim(
        UnsafeByteOperations.unsafeWrap(Json.bytes(Json.object().set(field, value))), failed);
  }

  /** The failure beside the body is for the audit logs and the metrics. */
  Reply toReply(String callId) {
    Reply.Builder reply = Reply.newBuilder().setId(callId).setBody(json).setVerbatim(true);
    return (failed ? reply.setFailure(failure("It failed.").toFailure()) : reply).build();
  }

  /** The reply as an ordinary tool's, for a caller that is no MCP client. */
  public static Reply flatten(Reply reply, boolean structured) {
    if (!reply.getVerbatim()) {
      return reply;
    }
    var verbatim = new Verbatim(reply.getBody(), reply.hasFailure());
    JsonNode result = verbatim.parsed().path("result");
    if (asks(result)) {
      return new Problem(
              ErrorCode.UNSUPPORTED,
              "The tool has a question, and this caller cannot answer one.",
              "Call it on one device, from an MCP client.")
          .toReply(reply.getId());
    }
    return verbatim.failed
        ? failure(verbatim.render()).toReply(reply.getId())
        : Reply.newBuilder()
            .setId(reply.getId())
            .setBody(ByteString.copyFromUtf8(structured ? result.toString() : verbatim.render()))
            .build();
  }

  @Override
  public String render() {
    JsonNode response = parsed();
    JsonNode content = response.at("/result/content");
    if (response.has("error")) {
      return response.at("/error/message").asText();
    }
    return content.isEmpty()
        ? response.at("/result/structuredContent").toString()
        : content.valueStream().map(Verbatim::textOf).collect(joining("\n"));
  }

  private static String textOf(JsonNode block) {
    JsonNode text = block.has("resource") ? block.at("/resource/text") : block.path("text");
    return text.asText(
        "[" + block.path("type").asText() + " content, which only the JSON result holds]");
  }

  private JsonNode parsed() {
    return Json.parse(json.toByteArray());
  }

  private static Problem failure(String message) {
    return new Problem(ErrorCode.UPSTREAM_ERROR, message, REMEDY);
  }
}
