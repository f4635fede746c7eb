package dev.fleetbridge.gateway.calls;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.workspaces.Seating;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.policy.Verdict;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.UpstreamCall;
import dev.fleetbridge.protocol.tools.files.ReadFile;
import dev.fleetbridge.protocol.tools.fleet.CopyFile;
import dev.fleetbridge.protocol.tools.policy.ExplainRisk;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What one caller may see and do in the fleet. Whatever is hidden is also refused. */
public record Access(Fleet fleet, Caller caller, Profile profile) {
  private static final String DEVICE = "device";

  public List<Device> devices() {
    return choice().devices();
  }

  public List<ToolSpec> tools() {
    List<Device> devices = devices();
    return ToolCatalog.all().stream()
        .filter(tool -> objection(tool).isEmpty())
        .filter(
            tool ->
                (tool.onGateway() && !isCopy(tool))
                    || devices.stream().anyMatch(device -> device.offers(tool)))
        .toList();
  }

  public Access everyToolset() {
    return new Access(fleet, caller.everyToolset(), profile);
  }

  public boolean mayUse(ToolSpec tool) {
    return objection(tool).isEmpty();
  }

  /** Validates a call and picks its device, or refuses. */
  public Action resolve(String name, ObjectNode given) {
    return route(usable(name, given), given).in(caller.workspace());
  }

  private Action route(ToolSpec tool, ObjectNode given) {
    if (isCopy(tool)) {
      return copy(tool, (CopyFile) tool.bind(given));
    }
    if (tool.onGateway()) {
      if (caller.seat() == null && tool.needsWorkspace()) {
        throw new Refusal(Seating.unbound(tool.name()));
      }
      return Action.of(caller.token(), tool, tool.bind(given), given, null);
    }
    ObjectNode arguments = Json.object().setAll(given);
    JsonNode named = arguments.remove(DEVICE);
    ToolCall call = tool.bind(arguments);
    if (call instanceof ExplainRisk question && endsHere(question.tool())) {
      return Action.of(caller.token(), tool, call, arguments, null);
    }
    Device device =
        choice()
            .namedIn(named, tool, arguments)
            .map(chosen -> choice().checked(chosen, tool))
            .orElseGet(() -> choice().byDefault(tool, DEVICE));
    return Action.of(caller.token(), tool, call, arguments, device);
  }

  /** Whether a call of that tool would reach no device, so that none can tell what it meets. */
  private boolean endsHere(String name) {
    return ToolCatalog.find(name)
        .filter(tool -> (tool.onGateway() && !isCopy(tool)) || !everyToolset().mayUse(tool))
        .isPresent();
  }

  /** A copy is a change on its destination, and its source must be one that could be read. */
  private Action copy(ToolSpec tool, CopyFile given) {
    Device source =
        choice().chosen(given.sourceDevice(), ToolCatalog.of(ReadFile.class), "source_device");
    Device destination = choice().chosen(given.destinationDevice(), tool, "destination_device");
    CopyFile call = given.between(source.name(), destination.name());
    return Action.of(caller.token(), tool, call, (ObjectNode) Json.tree(call), destination);
  }

  private static boolean isCopy(ToolSpec tool) {
    return tool.type().equals(CopyFile.class);
  }

  /** Validates a call on several devices. Each passes or fails the grant by itself. */
  Spread spread(String name, ObjectNode given, Selector selector) {
    ToolSpec tool = usable(name, given);
    ObjectNode arguments =
        tool.onGateway() ? given : Json.object().<ObjectNode>setAll(given).without(DEVICE);
    Action anywhere =
        Action.of(caller.token(), tool, tool.bind(arguments), arguments, null)
            .in(caller.workspace());
    Collection<String> names =
        selector instanceof Selector.Named(var named)
            ? named
            : devices().stream().filter(device -> device.isIn(selector)).map(Device::name).toList();
    if (names.isEmpty()) {
      throw new Refusal(
          ErrorCode.UNKNOWN_DEVICE,
          "No device that you may use matches the selector.",
          "list_devices shows each one's labels.");
    }
    var actions = new ArrayList<Action>();
    var refused = new LinkedHashMap<String, Problem>();
    for (String device : names) {
      try {
        actions.add(anywhere.on(choice().checked(device, tool)));
      } catch (Refusal refusal) {
        refused.put(device, refusal.problem());
      }
    }
    return new Spread(tool, actions, refused);
  }

  /** One of our tools, or else one of an upstream server that the caller reaches. */
  public Optional<ToolSpec> find(String name, JsonNode arguments) {
    Optional<ToolSpec> ours = ToolCatalog.find(name);
    return ours.isPresent() ? ours : upstreamTool(name, arguments.path(DEVICE));
  }

  /** Devices may class a tool differently. A call that may go to several takes the strictest. */
  private Optional<ToolSpec> upstreamTool(String name, JsonNode named) {
    return fleet
        .device(named.isMissingNode() || named.isNull() ? Device.LOCAL : named.asText())
        .filter(caller::reaches)
        .flatMap(device -> device.upstreamTool(name))
        .or(
            () ->
                devices().stream()
                    .flatMap(device -> device.upstreamTool(name).stream())
                    .max(Comparator.comparing(ToolSpec::effect)))
        // No folder confines a server, so a workspace has none.
        .filter(_ -> caller.seat() == null && UpstreamCall.mayBeNamed(name));
  }

  private ToolSpec usable(String name, JsonNode arguments) {
    ToolSpec tool =
        find(name, arguments)
            .orElseThrow(() -> unknownTool(name, tools().stream().map(ToolSpec::name).toList()));
    Optional<Problem> objection = objection(tool);
    if (objection.isPresent()) {
      throw new Refusal(objection.get());
    }
    return tool;
  }

  public static Refusal unknownTool(String name, List<String> listed) {
    return new Refusal(
        ErrorCode.UNKNOWN_TOOL,
        "There is no tool " + Names.quote(name) + "." + Names.suggest(name, listed),
        "The tools are: " + String.join(", ", listed) + ".");
  }

  private Optional<Problem> objection(ToolSpec tool) {
    if (!fleet.honours(caller.token())) {
      return Optional.of(
          new Problem(
              ErrorCode.UNAUTHORIZED,
              "This token has been revoked.",
              "Ask the owner for a new one."));
    }
    Scope needed =
        isCopy(tool) && !caller.grant().scopes().contains(Scope.READ) ? Scope.READ : tool.scope();
    if (!caller.grant().scopes().contains(needed)) {
      return forbidden(
          "%s needs the scope %s, which this token lacks.".formatted(tool.name(), needed),
          "The owner can make a token that has it with `fleetbridge token create --scopes`.");
    }
    if (!caller.toolsets().contains(tool.toolset())) {
      String toolset = Names.of(tool.toolset());
      return forbidden(
          "%s is in the toolset %s, which is not served here.".formatted(tool.name(), toolset),
          caller.grant().includes(tool.toolset())
              ? "Add it to ?toolsets= in the MCP URL."
              : "The owner can make a token that has it with `fleetbridge token create --toolsets`.");
    }
    return profile.decide(tool.effect(), List.of(), Set.of())
            instanceof Verdict.Blocked(Problem problem)
        ? Optional.of(problem)
        : Optional.empty();
  }

  private static Optional<Problem> forbidden(String message, String remedy) {
    return Optional.of(new Problem(ErrorCode.FORBIDDEN, message, remedy));
  }

  private DeviceChoice choice() {
    return new DeviceChoice(fleet, caller);
  }
}
