package dev.fleetbridge.protocol;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.link.Failure;
import dev.fleetbridge.protocol.link.Reply;
import java.util.Map;
import java.util.TreeMap;

/** A failure the caller can act on: a stable code, what happened, and what to do next. */
public record Problem(ErrorCode code, String message, String remedy) {

  /** Codes keep their case in JSON, unlike other constants. */
  @JsonValue
  public Map<String, String> toJson() {
    return new TreeMap<>(Map.of("code", code.name(), "message", message, "remedy", remedy));
  }

  /** Reads a peer's code. One that this version does not know stays visible in the message. */
  public static Problem of(String code, String message, String remedy) {
    return Names.find(ErrorCode.class, code)
        .map(known -> new Problem(known, message, remedy))
        .orElseGet(() -> new Problem(ErrorCode.INTERNAL, code + ": " + message, remedy));
  }

  /** Reads what {@link #toJson} writes. */
  public static Problem of(JsonNode json) {
    return of(
        json.path("code").asText(), json.path("message").asText(), json.path("remedy").asText());
  }

  public static Problem of(Failure failure) {
    return of(failure.getCode(), failure.getMessage(), failure.getRemedy());
  }

  public Failure toFailure() {
    return Failure.newBuilder().setCode(code.name()).setMessage(message).setRemedy(remedy).build();
  }

  public Reply toReply(String callId) {
    return Reply.newBuilder().setId(callId).setFailure(toFailure()).build();
  }

  /** The one rendering that MCP clients and the command line both show. */
  public String render() {
    return code + ": " + message + "\n" + remedy;
  }
}
