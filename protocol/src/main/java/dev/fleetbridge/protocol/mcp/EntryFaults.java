package dev.fleetbridge.protocol.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What in one entry of an MCP list would make a client reject the whole list. */
public final class EntryFaults {
  /** Leaves room for the response around the entry. */
  private static final int MAX_DEPTH = 56;

  private static final List<String> TEXTS = List.of("name", "title", "description", "mimeType");
  private static final List<String> OBJECTS =
      List.of("annotations", "_meta", "outputSchema", "execution");
  private static final Set<String> TYPES =
      Set.of("object", "array", "string", "number", "integer", "boolean", "null");

  private EntryFaults() {}

  /** The first fault, as a clause such as "it has no name". */
  public static Optional<String> of(ListKind kind, JsonNode entry) {
    if (!entry.path(kind.key()).isTextual()
        || entry.path(kind.key()).asText().isEmpty()
        || !entry.has("name")) {
      return Optional.of("it has no " + (entry.has("name") ? kind.key() : "name"));
    }
    if (isDeeperThan(MAX_DEPTH, entry)) {
      return Optional.of("it is nested more than " + MAX_DEPTH + " deep");
    }
    return misfit(entry, TEXTS, JsonNode::isTextual, "a string")
        .or(() -> misfit(entry, OBJECTS, JsonNode::isObject, "an object"))
        .or(
            () ->
                misfit(
                    entry, List.of("icons"), icons -> isListWith("src", icons), "a list of icons"))
        .or(
            () ->
                misfit(
                    entry,
                    List.of("arguments"),
                    all -> isListWith("name", all),
                    "a list of named arguments"))
        .or(() -> kind == ListKind.TOOLS ? ofTool(entry) : Optional.empty());
  }

  private static Optional<String> ofTool(JsonNode tool) {
    JsonNode input = tool.path("inputSchema");
    if (!input.path("type").asText().equals("object")) {
      return Optional.of("its inputSchema is not of type object");
    }
    try {
      MirroredHeaders.declaredIn(input);
    } catch (IllegalArgumentException broken) {
      return Optional.ofNullable(broken.getMessage());
    }
    return ofSchema(input)
        .or(() -> ofSchema(tool.path("outputSchema")))
        .or(
            () ->
                misfit(
                    tool.path("annotations"),
                    List.of("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"),
                    JsonNode::isBoolean,
                    "true or false"));
  }

  private static Optional<String> ofSchema(JsonNode schema) {
    return misfit(
            schema,
            List.of("required"),
            names -> names.isArray() && names.valueStream().allMatch(JsonNode::isTextual),
            "a list of names")
        .or(
            () ->
                misfit(
                    schema,
                    List.of("properties"),
                    all -> all.isObject() && all.valueStream().allMatch(JsonNode::isObject),
                    "an object of schemas"))
        .or(
            () ->
                hasKnownTypes(schema)
                    ? Optional.empty()
                    : Optional.of("a schema names an unknown type"));
  }

  private static boolean hasKnownTypes(JsonNode schema) {
    JsonNode type = schema.path("type");
    return (!type.isTextual() || TYPES.contains(type.textValue()))
        && schema.path("properties").valueStream().allMatch(EntryFaults::hasKnownTypes)
        && (!schema.has("items") || hasKnownTypes(schema.path("items")));
  }

  private static Optional<String> misfit(
      JsonNode holder, List<String> fields, Predicate<JsonNode> fits, String wanted) {
    return fields.stream()
        .filter(field -> holder.has(field) && !fits.test(holder.path(field)))
        .findFirst()
        .map(field -> "its " + field + " is not " + wanted);
  }

  private static boolean isListWith(String field, JsonNode list) {
    return list.isArray() && list.valueStream().allMatch(item -> item.path(field).isTextual());
  }

  private static boolean isDeeperThan(int depth, JsonNode node) {
    return depth < 0 || node.valueStream().anyMatch(inner -> isDeeperThan(depth - 1, inner));
  }
}
