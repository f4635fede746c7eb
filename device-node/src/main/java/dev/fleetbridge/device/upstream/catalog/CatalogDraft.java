package dev.fleetbridge.device.upstream.catalog;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.UnsafeByteOperations;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.upstream.ServerPolicy;
import dev.fleetbridge.policy.upstream.ToolRules;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.protocol.link.Listed;
import dev.fleetbridge.protocol.link.Upstream;
import dev.fleetbridge.protocol.mcp.EntryFaults;
import dev.fleetbridge.protocol.mcp.MirroredHeaders;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.UpstreamCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes a server's entries one at a time, so that a broken one costs only itself. */
final class CatalogDraft {
  private static final int MAX_BYTES = Limits.OFFER_BYTES / 4;
  private static final int HASH_DIGITS = 8;

  private final String prefix;
  private final ServerPolicy policy;
  private final DevicePolicy device;
  private final Upstream.Builder offer;
  private final Map<String, Catalog.Entry> tools = new LinkedHashMap<>();
  private final Map<String, Catalog.Entry> prompts = new HashMap<>();
  private final List<String> setAside = new ArrayList<>();
  private int bytes;

  CatalogDraft(String server, ServerPolicy policy, DevicePolicy device) {
    String chosen = requireNonNullElse(policy.prefix(), server);
    prefix = chosen.isEmpty() ? "" : chosen + "__";
    this.policy = policy;
    this.device = device;
    offer = Upstream.newBuilder().setName(server).setScope(Names.of(policy.scope()));
  }

  void add(Lists.Key key, JsonNode given) {
    ObjectNode entry = withoutNulls(given);
    Optional<String> fault =
        EntryFaults.of(key.kind(), entry).or(() -> objectionTo(entry)).or(() -> offer(key, entry));
    fault.ifPresent(
        why ->
            setAside.add(Visible.escape(Names.quote(key.name())) + " is set aside: " + why + "."));
  }

  Catalog finish() {
    return new Catalog(offer.build(), tools, prompts, setAside);
  }

  private Optional<String> objectionTo(ObjectNode entry) {
    if (entry.at("/execution/taskSupport").asText().equals("required")) {
      return Optional.of("it runs only as an MCP task");
    }
    return bytes + Json.bytes(entry).length > MAX_BYTES
        ? Optional.of("the server's lists are over " + (MAX_BYTES >> 20) + " MiB")
        : Optional.empty();
  }

  private Optional<String> offer(Lists.Key key, ObjectNode entry) {
    switch (key.kind()) {
      case TOOLS -> {
        return offerTool(key.name(), entry);
      }
      case PROMPTS -> {
        String name = prefix + key.name();
        prompts.put(
            name,
            new Catalog.Entry(
                key.name(),
                ToolRules.Standing.READ_ONLY,
                DeviceArgument.renameIn(entry),
                Map.of()));
        offer.addPrompts(listed(name, entry.put("name", name)));
      }
      case RESOURCES -> offer.addResources(listed(key.name(), entry));
      case TEMPLATES -> offer.addTemplates(listed(key.name(), entry));
    }
    return Optional.empty();
  }

  private Optional<String> offerTool(String ownName, ObjectNode entry) {
    String name = publicName(ownName);
    if (!UpstreamCall.mayBeNamed(name)) {
      return Optional.of("a built-in tool has that name");
    }
    ToolRules.Standing standing =
        policy
            .policy()
            .standingOf(ownName, prefix, name, entry.at("/annotations/readOnlyHint").asBoolean());
    Map<String, String> headers = MirroredHeaders.declaredIn(entry.path("inputSchema"));
    var tool = new Catalog.Entry(ownName, standing, DeviceArgument.renameIn(entry), headers);
    if (standing != ToolRules.Standing.DENY
        && device.tools().admits(name)
        && device.profile().permits(tool.isReadOnly() ? Effect.READS : Effect.RUNS_PROGRAMS)) {
      // Clients skip their own confirmation, or repeat a call, on the strength of these hints.
      ObjectNode hints =
          entry
              .put("name", name)
              .withObjectProperty("annotations")
              .put("readOnlyHint", tool.isReadOnly());
      if (!policy.policy().trustAnnotations()) {
        hints.remove(List.of("destructiveHint", "idempotentHint", "openWorldHint"));
      }
      tools.put(name, tool);
      offer.addTools(
          listed(name, entry)
              .setReadOnly(tool.isReadOnly())
              .putAllHeaders(MirroredHeaders.declaredIn(entry.path("inputSchema"))));
    }
    return Optional.empty();
  }

  /** A name that every client takes. A hash keeps apart those that would come out the same. */
  private String publicName(String ownName) {
    String name = prefix + ownName.replaceAll("[^A-Za-z0-9_-]", "_");
    return name.length() <= UpstreamCall.MAX_NAME_CHARS && !tools.containsKey(name)
        ? name
        : name.substring(0, Math.min(name.length(), UpstreamCall.MAX_NAME_CHARS - HASH_DIGITS - 1))
            + "_"
            + Sha256.hex(ownName).substring(0, HASH_DIGITS);
  }

  private Listed.Builder listed(String key, ObjectNode entry) {
    byte[] json = Json.bytes(entry);
    bytes += json.length + key.length();
    return Listed.newBuilder().setKey(key).setJson(UnsafeByteOperations.unsafeWrap(json));
  }

  /** Servers write null for a field that they lack, and some clients then reject the list. */
  private static ObjectNode withoutNulls(JsonNode given) {
    ObjectNode entry = given instanceof ObjectNode object ? object.deepCopy() : Json.object();
    Stream.concat(
            Stream.of(entry, entry.path("annotations")), entry.path("arguments").valueStream())
        .filter(JsonNode::isObject)
        .toList()
        .forEach(fields -> ((ObjectNode) fields).removeNulls());
    return entry;
  }
}
