package dev.fleetbridge.gateway.upstream;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.calls.Access;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Listed;
import dev.fleetbridge.protocol.mcp.EntryFaults;
import dev.fleetbridge.protocol.mcp.ListKind;
import dev.fleetbridge.protocol.tools.UpstreamCall;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** Merges the lists of several servers into what a client is shown. */
final class Listings {
  private Listings() {}

  /** The first server to list a key describes it. A tool is read-only only if it is so on all. */
  static List<ObjectNode> of(ListKind kind, List<Origin> origins, Access access) {
    var byKey = new LinkedHashMap<String, ObjectNode>();
    var onSeveral = new HashSet<String>();
    var changing = new HashSet<String>();
    for (Origin origin : origins) {
      for (Listed listed : kind.of(origin.server())) {
        String key = listed.getKey();
        if (!listed.getReadOnly()) {
          changing.add(key);
        }
        if (byKey.containsKey(key)) {
          onSeveral.add(key);
        } else if (kind != ListKind.TOOLS
            || (UpstreamCall.mayBeNamed(key)
                && access.mayUse(origin.spec(key, listed.getReadOnly())))) {
          entryOf(kind, listed).ifPresent(entry -> byKey.put(key, entry));
        }
      }
    }
    byKey.forEach(
        (key, entry) -> {
          if (kind == ListKind.TOOLS) {
            entry
                .withObject("/inputSchema/properties")
                .putObject(Relay.DEVICE)
                .put("type", "string");
            entry.withObjectProperty("annotations").put("readOnlyHint", !changing.contains(key));
          } else if (kind == ListKind.PROMPTS && onSeveral.contains(key)) {
            entry
                .withArrayProperty("arguments")
                .addObject()
                .put("name", Relay.DEVICE)
                .put("description", "The device to ask.");
          }
        });
    return List.copyOf(byKey.values());
  }

  /** Checked here too, so that no device can break the list for the others. */
  private static Optional<ObjectNode> entryOf(ListKind kind, Listed listed) {
    try {
      return Json.parse(listed.getJson().toByteArray()) instanceof ObjectNode entry
              && EntryFaults.of(kind, entry).isEmpty()
          ? Optional.of(entry.put(kind.key(), listed.getKey()))
          : Optional.empty();
    } catch (Refusal notJson) {
      return Optional.empty();
    }
  }
}
