package dev.fleetbridge.device.upstream.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.device.upstream.transport.Peer;
import dev.fleetbridge.device.upstream.transport.Troubles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.mcp.ListKind;
import java.util.LinkedHashMap;
import java.util.Map;

/** The entries of a server's four lists, as it gave them. */
public record Lists(Map<Key, JsonNode> entries) {
  public static final Lists NONE = new Lists(Map.of());

  private static final int MAX_PAGES = 500;
  private static final int MAX_PER_LIST = 5000;

  /** What identifies an entry. */
  public record Key(ListKind kind, String name) {}

  /** Blocks until every page has come. Only a list of tools that fails is fatal. */
  public static Lists fetch(Peer peer, JsonNode capabilities, int abilities, long deadline) {
    var entries = new LinkedHashMap<Key, JsonNode>();
    for (ListKind kind : ListKind.values()) {
      int before = entries.size();
      ObjectNode params = Json.object();
      for (int page = 0;
          capabilities.has(kind.capability())
              && page < MAX_PAGES
              && entries.size() - before < MAX_PER_LIST;
          page++) {
        JsonNode response =
            peer.await(
                peer.request(peer.nextId(), kind.method(), params, abilities, Map.of()), deadline);
        if (kind == ListKind.TOOLS && response.has("error")) {
          throw new Refusal(
              Troubles.unavailable(
                  peer.server(), "cannot list its tools: " + peer.complaintIn(response) + "."));
        }
        response
            .path("result")
            .path(kind.field())
            .forEach(
                entry ->
                    entries.putIfAbsent(new Key(kind, entry.path(kind.key()).asText()), entry));
        JsonNode cursor = response.at("/result/nextCursor");
        if (!cursor.isTextual()) {
          break;
        }
        params = Json.object().set("cursor", cursor);
      }
    }
    return new Lists(entries);
  }

  /** These, after one process's lists went from {@code before} to {@code after}. */
  public Lists following(Lists before, Lists after) {
    var all = new LinkedHashMap<>(entries);
    all.keySet()
        .removeIf(key -> before.entries.containsKey(key) && !after.entries.containsKey(key));
    all.putAll(after.entries);
    return new Lists(all);
  }

  /** These, and the tools and prompts that only the other has. Its resources may be private. */
  public Lists withToolsOf(Lists other) {
    var all = new LinkedHashMap<>(entries);
    other.entries.forEach(
        (key, entry) -> {
          if (key.kind() == ListKind.TOOLS || key.kind() == ListKind.PROMPTS) {
            all.putIfAbsent(key, entry);
          }
        });
    return new Lists(all);
  }
}
