package dev.fleetbridge.device.upstream;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.upstream.catalog.Catalog;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.link.Listed;
import dev.fleetbridge.protocol.link.Upstream;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.UpstreamCall;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A device's servers at one moment, with the names that they offer between them. Of two tools with
 * one name, the server that comes first in device.yaml keeps it.
 *
 * @param notes a sentence for each thing that had to be left out
 */
record Roster(
    Map<String, Server> servers,
    Map<String, Tool> tools,
    List<Upstream> offer,
    List<String> notes) {
  static final Roster EMPTY = of(List.of());

  /** Leaves room for the rest of the device's offer. */
  private static final int MAX_BYTES = Limits.OFFER_BYTES - 256 * 1024;

  record Tool(Server server, Catalog.Entry entry, ToolSpec spec) {}

  static Roster of(Collection<Server> all) {
    var roster =
        new Roster(new LinkedHashMap<>(), new HashMap<>(), new ArrayList<>(), new ArrayList<>());
    for (Server server : all) {
      roster.servers.put(server.recipe().name(), server);
      server.catalog().ifPresent(catalog -> roster.add(server, catalog));
    }
    return roster;
  }

  private void add(Server server, Catalog catalog) {
    String name = server.recipe().name();
    if (offer.stream().mapToInt(Upstream::getSerializedSize).sum()
            + catalog.offer().getSerializedSize()
        > MAX_BYTES) {
      notes.add(
          "The upstream server %s is left out: a device's lists may take %d MiB."
              .formatted(name, Limits.OFFER_BYTES >> 20));
      return;
    }
    Upstream.Builder offered = catalog.offer().toBuilder().clearTools();
    for (Listed listed : catalog.offer().getToolsList()) {
      Catalog.Entry entry = requireNonNull(catalog.tools().get(listed.getKey()));
      ToolSpec spec =
          UpstreamCall.spec(listed.getKey(), server.recipe().policy().scope(), entry.isReadOnly());
      if (tools.putIfAbsent(listed.getKey(), new Tool(server, entry, spec)) == null) {
        offered.addTools(listed);
      } else {
        notes.add(
            "%s: %s is set aside: an earlier server has that name."
                .formatted(name, listed.getKey()));
      }
    }
    offer.add(offered.build());
  }
}
