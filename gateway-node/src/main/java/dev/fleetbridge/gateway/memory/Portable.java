package dev.fleetbridge.gateway.memory;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.memory.MemoryExport;
import dev.fleetbridge.protocol.tools.memory.MemoryImport;
import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Export and import, in the one form that every provider shares. */
record Portable(MemoryProvider provider, String project) {
  private static final int LEAST_ITEM_CHARS = 100;
  private static final int MAX_TEXT_CHARS = 55_000;

  /** What other exports say of an item's place in their own store. */
  private static final List<String> FOREIGN_KEYS =
      List.of("provider_id", "summary", "project", "agent_id", "metadata", "score");

  MemoryExport.Result export(MemoryExport call, boolean structured) {
    if (!structured && call.maxChars() > MAX_TEXT_CHARS) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "A text reply holds at most " + MAX_TEXT_CHARS + " characters of memories.",
          "Lower max_chars, or ask for JSON: --json, or ?structured=true.");
    }
    int limit = Math.min(MemoryImport.MAX_ITEMS, call.maxChars() / LEAST_ITEM_CHARS);
    MemoryProvider.Page page = provider.after(project, call.cursor(), limit + 1);
    var lines = new ArrayList<String>();
    int room = call.maxChars();
    for (MemoryItem item : page.items()) {
      String line = Json.text(item);
      room -= line.length() + 1;
      if (lines.size() == limit || (room < 0 && !lines.isEmpty())) {
        break;
      }
      lines.add(line);
    }
    boolean asLines = call.format() == MemoryExport.Format.JSONL;
    return new MemoryExport.Result(
        MemoryExport.SCHEMA_VERSION,
        project,
        lines.size() < page.items().size() ? page.cursors().get(lines.size() - 1) : null,
        asLines ? null : page.items().subList(0, lines.size()),
        asLines ? String.join("\n", lines) : null);
  }

  /** Nothing is added unless every item is valid. */
  MemoryImport.Result take(MemoryImport call, Instant now) {
    List<? extends JsonNode> given =
        call.memories() != null ? call.memories() : linesOf(requireNonNull(call.jsonl()));
    if (given.size() > MemoryImport.MAX_ITEMS) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "One import takes at most " + MemoryImport.MAX_ITEMS + " items.",
          "Nothing was imported. Send them in parts.");
    }
    var live = new ArrayList<MemoryItem>();
    for (int i = 0; i < given.size(); i++) {
      MemoryItem item = itemOf(given.get(i), i + 1);
      if (!item.hasExpired(now)) {
        // An id that follows from the item makes it safe to repeat an import.
        live.add(
            item.stored(
                item.id().isEmpty() ? MemoryItem.idOf(Sha256.hex(Json.bytes(item))) : item.id(),
                now));
      }
    }
    int added = provider.addAll(project, live);
    return new MemoryImport.Result(project, added, live.size() - added, given.size() - live.size());
  }

  private static List<JsonNode> linesOf(String jsonl) {
    var items = new ArrayList<JsonNode>();
    Iterator<String> lines =
        jsonl.replaceFirst("^\uFEFF", "").lines().map(String::strip).iterator();
    for (int number = 1; lines.hasNext() && items.size() <= MemoryImport.MAX_ITEMS; number++) {
      String line = lines.next();
      if (!line.isEmpty() && !line.startsWith("#")) {
        try {
          items.add(Json.parse(line));
        } catch (Refusal notJson) {
          throw new Refusal(invalid("Line " + number + " is not one JSON value."));
        }
      }
    }
    return items;
  }

  private static MemoryItem itemOf(JsonNode json, int number) {
    return Shapes.read(
        MemoryItem.class,
        json instanceof ObjectNode fields ? fields.deepCopy().without(FOREIGN_KEYS) : json,
        "field",
        faults -> invalid("Item " + number + ": " + faults));
  }

  private static Problem invalid(String why) {
    return new Problem(
        ErrorCode.INVALID_ARGUMENT, why, "Nothing was imported. Correct it, and import again.");
  }
}
