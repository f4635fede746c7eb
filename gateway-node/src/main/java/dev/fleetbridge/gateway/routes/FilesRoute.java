package dev.fleetbridge.gateway.routes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.calls.Access;
import dev.fleetbridge.gateway.calls.CallPipeline;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.gateway.mcp.Endpoint;
import dev.fleetbridge.gateway.sharding.Audience;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.protocol.shape.Shape;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.protocol.tools.filesroute.RouteTool;
import dev.fleetbridge.protocol.tools.search.SearchCode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code /mcp/files}: thirteen file tools on one device, as a view over the ordinary ones. */
public final class FilesRoute implements Endpoint {
  private static final String SEARCH = "start_search";
  private static final List<ToolSpec> TOOLS =
      Stream.of(
              "read_file",
              "read_multiple_files",
              "list_directory",
              "get_file_info",
              "write_file",
              "edit_block",
              "create_directory",
              "move_file",
              "delete_file",
              SEARCH,
              "get_more_search_results",
              "stop_search",
              "list_searches")
          .flatMap(name -> ownDeclaration(name).or(() -> ToolCatalog.find(name)).stream())
          .toList();

  private final CallPipeline pipeline;
  private final Caller caller;
  private final String device;
  private final boolean structured;

  FilesRoute(CallPipeline pipeline, Token token, String device, boolean structured) {
    this.pipeline = pipeline;
    this.caller = Caller.withAllToolsets(token);
    this.device = device;
    this.structured = structured;
  }

  private static Optional<ToolSpec> ownDeclaration(String name) {
    return Stream.of(RouteTool.class.getPermittedSubclasses())
        .map(type -> ToolSpec.of(Toolset.FILES, type.asSubclass(ToolCall.class)))
        .filter(tool -> tool.name().equals(name))
        .findFirst();
  }

  @Override
  public String callerId() {
    return caller.token().id();
  }

  @Override
  public String instructions() {
    Offer offer =
        served(pipeline.accessOf(caller)).map(Device::offer).orElse(Offer.getDefaultInstance());
    return "Files on "
        + device
        + ". Every path must be absolute, or start with ~.\n"
        + StandaloneRoute.describeRoots(offer);
  }

  @Override
  public List<ObjectNode> tools() {
    return listed().stream().map(tool -> tool.listing(false)).toList();
  }

  @Override
  public boolean structured() {
    return structured;
  }

  @Override
  public OpenCall call(String name, ObjectNode arguments, Audience audience) {
    try {
      ToolSpec tool =
          TOOLS.stream()
              .filter(known -> known.name().equals(name))
              .findFirst()
              .orElseThrow(
                  () -> Access.unknownTool(name, listed().stream().map(ToolSpec::name).toList()));
      ToolCall call = tool.bind(arguments);
      ObjectNode valid = (ObjectNode) Json.tree(call);
      requireAbsolutePaths(tool, valid);
      return call instanceof RouteTool view
          ? pipeline.call(
              caller,
              view.target(),
              view.targetArguments().put("device", device),
              structured,
              audience)
          : pipeline.call(caller, name, valid.put("device", device), structured, audience);
    } catch (Refusal refusal) {
      return pipeline.refuse(caller.token(), name, Json.object(), refusal.problem());
    }
  }

  @Override
  public boolean logs() {
    return false;
  }

  @Override
  public void refused(String method) {
    pipeline.refuse(
        caller.token(),
        method,
        Json.object(),
        new Problem(ErrorCode.POLICY_DENIED, "This route serves only tools.", "Use tools/call."));
  }

  private Optional<Device> served(Access access) {
    return access.devices().stream().filter(known -> known.name().equals(device)).findFirst();
  }

  private List<ToolSpec> listed() {
    Access access = pipeline.accessOf(caller);
    return served(access).stream()
        .flatMap(
            target ->
                TOOLS.stream()
                    .filter(
                        tool -> {
                          ToolSpec behind =
                              ToolCatalog.find(tool.name())
                                  .orElse(ToolCatalog.of(SearchCode.class));
                          return access.mayUse(behind) && target.offers(behind);
                        }))
        .toList();
  }

  private static void requireAbsolutePaths(ToolSpec tool, ObjectNode arguments) {
    for (Shape.Field field : tool.argumentsWith(Role.Kind.PATH)) {
      JsonNode value = arguments.path(field.name());
      for (JsonNode path : value.isArray() ? value : List.of(value)) {
        if (path.isTextual() && !Workspace.isAbsolute(path.textValue())) {
          throw new Refusal(
              ErrorCode.INVALID_ARGUMENT,
              Names.quote(path.textValue()) + " is a relative path.",
              "On this route a path must be absolute, or start with ~. The instructions list the roots.");
        }
      }
    }
  }
}
