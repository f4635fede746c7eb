package dev.fleetbridge.gateway.upstream;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.calls.Access;
import dev.fleetbridge.gateway.calls.Action;
import dev.fleetbridge.gateway.calls.CallPipeline;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.gateway.sharding.Audience;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Wildcards;
import dev.fleetbridge.protocol.link.Listed;
import dev.fleetbridge.protocol.mcp.ListKind;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.UpstreamCall;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** One caller's view of the upstream servers. Their tools are called like any other. */
public record Relay(CallPipeline pipeline, Caller caller) {
  public static final String DEVICE = "device";

  private static final Pattern EXPRESSION = Pattern.compile("\\{[^{}]*}");
  private static final int MAX_NAMES_SHOWN = 20;

  public List<ObjectNode> list(ListKind kind) {
    Access access = pipeline.accessOf(caller);
    return Listings.of(kind, origins(access), access);
  }

  /** Is the same object for as long as the lists cannot have changed. Empty after a revocation. */
  public Optional<Fleet> edition() {
    return Optional.of(pipeline.accessOf(caller).fleet())
        .filter(fleet -> fleet.honours(caller.token()));
  }

  /** The headers that must repeat a tool's arguments, each with a JSON pointer to its argument. */
  public Map<String, String> headersOf(String tool) {
    if (ToolCatalog.find(tool).isPresent()) {
      return Map.of();
    }
    return origins(pipeline.accessOf(caller)).stream()
        .flatMap(origin -> origin.server().getToolsList().stream())
        .filter(listed -> listed.getKey().equals(tool))
        .findFirst()
        .map(Listed::getHeadersMap)
        .orElse(Map.of());
  }

  /** The server that has this prompt, on the device that is named or else the default one. */
  public Optional<Origin> withPrompt(String name, String device) {
    return choose(name, device, List.of(origin -> origin.lists(ListKind.PROMPTS, name::equals)));
  }

  /** The same for a resource. One that a tool has just made may be known only by its scheme. */
  public Optional<Origin> withResource(String uri, String device) {
    String scheme = uri.substring(0, uri.indexOf(':') + 1);
    Predicate<String> sameScheme = key -> !scheme.isEmpty() && key.startsWith(scheme);
    Predicate<Origin> lists = origin -> origin.lists(ListKind.RESOURCES, uri::equals);
    Predicate<Origin> matches =
        origin ->
            origin.lists(
                ListKind.TEMPLATES,
                template -> Wildcards.match(List.of(EXPRESSION.split(template, -1)), uri));
    Predicate<Origin> hasScheme =
        origin ->
            origin.lists(ListKind.RESOURCES, sameScheme)
                || origin.lists(ListKind.TEMPLATES, sameScheme);
    // A listing beats a template only within one device, or any could take another's resources.
    return choose(uri, device, List.of(lists.or(matches), hasScheme))
        .flatMap(found -> choose(uri, found.device().name(), List.of(lists, matches, hasScheme)));
  }

  /** Sends a request that changes nothing, through grant and audit like any call. */
  public OpenCall send(Origin origin, String method, ObjectNode params, Audience audience) {
    ToolSpec spec = origin.spec(origin.server().getName() + UpstreamCall.SEPARATOR + method, true);
    return pipeline.call(
        caller,
        Action.of(caller.token(), spec, spec.bind(params), params, origin.device()),
        audience);
  }

  private Optional<Origin> choose(String key, String device, List<Predicate<Origin>> bestFirst) {
    List<Origin> all =
        origins(pipeline.accessOf(caller)).stream()
            .filter(origin -> device.isEmpty() || origin.device().name().equals(device))
            .toList();
    List<Origin> able =
        bestFirst.stream()
            .map(test -> all.stream().filter(test).toList())
            .filter(found -> !found.isEmpty())
            .findFirst()
            .orElse(List.of());
    List<String> devices =
        able.stream()
            .map(origin -> origin.device().name())
            .distinct()
            .limit(MAX_NAMES_SHOWN)
            .toList();
    if (devices.size() > 1 && !devices.getFirst().equals(Device.LOCAL)) {
      throw RpcError.of(
          200,
          new Problem(
              ErrorCode.DEVICE_REQUIRED,
              "Several devices offer "
                  + Names.quote(key)
                  + ", so `device` must name one, in a prompt's arguments or in _meta.",
              "Choose from: " + String.join(", ", devices) + "."));
    }
    return able.stream().findFirst();
  }

  private static List<Origin> origins(Access access) {
    return access.fleet().devices().stream()
        .filter(device -> device.offer().getUpstreamsCount() > 0 && access.caller().reaches(device))
        .flatMap(
            device ->
                device.offer().getUpstreamsList().stream()
                    .map(server -> new Origin(device, server)))
        .filter(
            origin -> {
              ToolSpec reading = origin.spec(origin.server().getName(), true);
              return access.mayUse(reading)
                  && origin.device().terms().scopes().contains(reading.scope());
            })
        .toList();
  }
}
