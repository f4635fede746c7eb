package dev.fleetbridge.gateway.memory.agentmemory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.memory.Observation;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import dev.fleetbridge.protocol.tools.memory.MemoryItem.Kind;
import dev.fleetbridge.protocol.tools.workflow.Lines;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Translates items. The server has fewer kinds and keeps no session on a memory, so both also
 * travel as concepts.
 */
final class AgentMemoryItems {
  private static final String KIND_TAG = "fbkind_";
  private static final String SESSION_TAG = "fbsession_";
  private static final Map<Kind, String> TYPES =
      Map.of(
          Kind.DECISION,
          "architecture",
          Kind.PREFERENCE,
          "preference",
          Kind.FACT,
          "fact",
          Kind.FAILURE,
          "bug",
          Kind.SOLUTION,
          "pattern",
          Kind.PROCEDURE,
          "workflow");

  private AgentMemoryItems() {}

  static ObjectNode toRemember(MemoryItem item, Instant now) {
    ObjectNode body =
        Json.object()
            .put("content", item.content())
            .put("type", TYPES.getOrDefault(item.kind(), "fact"));
    body.set("files", Json.tree(item.files()));
    ArrayNode concepts = body.putArray("concepts");
    item.concepts().forEach(concepts::add);
    concepts.add(KIND_TAG + Names.of(item.kind()));
    if (item.sessionId() != null) {
      concepts.add(SESSION_TAG + item.sessionId());
    }
    Instant end = item.expiresAt();
    return end == null
        ? body
        : body.put(
            "ttlDays",
            Math.max(1, Duration.between(now, end).toSeconds())
                / (double) Duration.ofDays(1).toSeconds());
  }

  static ObjectNode toObserve(Observation seen) {
    ObjectNode body =
        Json.object()
            .put("hookType", seen.failed() ? "post_tool_failure" : "post_tool_use")
            .put("sessionId", seen.sessionId())
            .put("cwd", seen.folder())
            .put("timestamp", seen.at().toString());
    body.putObject("data")
        .put("tool_name", seen.tool())
        .put("tool_output", seen.outcome())
        .putObject("tool_input")
        .put("detail", seen.detail())
        .set("files", Json.tree(seen.files()));
    return body;
  }

  /** Reads a memory or an observation. Empty if it has no text or no id. */
  static Optional<MemoryItem> read(JsonNode json) {
    String id = json.path("id").asText();
    Optional<String> text =
        Stream.of("content", "narrative", "title")
            .map(key -> json.path(key).asText(""))
            .filter(value -> !value.isBlank())
            .findFirst();
    List<String> concepts = texts(json.path("concepts"));
    Kind kind =
        tagged(concepts, KIND_TAG)
            .flatMap(name -> Names.find(Kind.class, name))
            .orElseGet(
                () ->
                    isMemory(id)
                        ? kindOf(json.path("memoryType").asText(json.path("type").asText()))
                        : Kind.OBSERVATION);
    String session =
        tagged(concepts, SESSION_TAG)
            .or(() -> Optional.of(json.path("sessionId").asText()).filter(_ -> !isMemory(id)))
            .filter(MemoryItem.ID.asMatchPredicate())
            .orElse(null);
    return text.filter(_ -> MemoryItem.ID.matcher(id).matches())
        .map(
            content ->
                new MemoryItem(
                    id,
                    kind,
                    Wording.cut(content, MemoryItem.MAX_CHARS),
                    Lines.thatFit(
                        concepts.stream()
                            .filter(
                                concept ->
                                    !concept.startsWith(KIND_TAG)
                                        && !concept.startsWith(SESSION_TAG))
                            .toList()),
                    Lines.thatFit(texts(json.path("files"))),
                    session,
                    time(json.has("createdAt") ? json.path("createdAt") : json.path("timestamp")),
                    time(json.path("forgetAfter")),
                    null));
  }

  static boolean isMemory(String id) {
    return id.startsWith("mem_");
  }

  private static Kind kindOf(String type) {
    return TYPES.entrySet().stream()
        .filter(entry -> entry.getValue().equals(type))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(Kind.FACT);
  }

  private static Optional<String> tagged(List<String> concepts, String tag) {
    return concepts.reversed().stream()
        .filter(concept -> concept.startsWith(tag))
        .map(concept -> concept.substring(tag.length()))
        .findFirst();
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).filter(text -> !text.isBlank()).toList();
  }

  private static @Nullable Instant time(JsonNode text) {
    try {
      Instant time = Instant.parse(text.asText());
      return MemoryItem.isPlausible(time) ? time : null;
    } catch (DateTimeParseException absent) {
      return null;
    }
  }
}
