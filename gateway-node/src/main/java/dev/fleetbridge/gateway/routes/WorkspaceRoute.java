package dev.fleetbridge.gateway.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.calls.Access;
import dev.fleetbridge.gateway.calls.CallPipeline;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.gateway.mcp.Endpoint;
import dev.fleetbridge.gateway.mcp.Offerings;
import dev.fleetbridge.gateway.sharding.Audience;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.gateway.workspaces.Composer;
import dev.fleetbridge.gateway.workspaces.Seating;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceClear;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceSelect;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * {@code /mcp/workspaces/ID}, whose caller is seated already, and {@code /mcp/session}, where each
 * call brings its chat's binding. Upstream servers are not served, since no folder confines them.
 */
record WorkspaceRoute(CallPipeline pipeline, Caller caller, boolean structured)
    implements Endpoint {
  static final Set<Toolset> MORE_TOOLSETS =
      Set.of(Toolset.WORKSPACE, Toolset.REPO, Toolset.WORKFLOW, Toolset.MEMORY, Toolset.POLICY);

  private static final Map<String, ObjectNode> FIXED_LISTINGS = new ConcurrentHashMap<>();
  private static final Map<String, ObjectNode> SESSION_LISTINGS = new ConcurrentHashMap<>();

  @Override
  public String callerId() {
    return caller.token().id();
  }

  @Override
  public String instructions() {
    Workspace workspace = caller.workspace();
    String where =
        workspace != null
            ? "You work in the workspace %s: %s on %s."
                .formatted(workspace.id(), workspace.folder(), workspace.device())
            : "Each chat works in one workspace. Call workspace_select with the one that the user names, and pass its workspace_binding on every later call. Workspaces include: "
                + String.join(", ", Seating.someIds(pipeline.accessOf(caller)))
                + ".";
    return where
        + """

        Relative paths start in the workspace, and files and commands are confined to it. Begin with workspace_snapshot, and end with checkpoint.
        """
        + ComputerRoute.ON_REPLIES;
  }

  @Override
  public List<ObjectNode> tools() {
    return listed().stream()
        .map(
            tool ->
                caller.seat() != null
                    ? FIXED_LISTINGS.computeIfAbsent(tool.name(), _ -> tool.listing(false))
                    : SESSION_LISTINGS.computeIfAbsent(tool.name(), _ -> tool.sessionListing()))
        .toList();
  }

  @Override
  public OpenCall call(String name, ObjectNode arguments, Audience audience) {
    Optional<ToolSpec> tool = ToolCatalog.find(name).filter(this::serves);
    if (tool.isEmpty()) {
      return pipeline.refuse(
          caller.token(),
          name,
          Json.object(),
          Access.unknownTool(name, listed().stream().map(ToolSpec::name).toList()).problem());
    }
    if (caller.seat() == null
        && !tool.get().findsWorkspaces()
        && !arguments.hasNonNull(WorkspaceSelect.BINDING)) {
      return pipeline.refuse(caller.token(), name, Json.object(), Seating.unbound(name));
    }
    return pipeline.call(caller, name, arguments, structured, audience);
  }

  @Override
  public Offerings offerings() {
    return Composer.offeredTo(caller);
  }

  private List<ToolSpec> listed() {
    return pipeline.accessOf(caller).tools().stream()
        .filter(tool -> ToolCatalog.find(tool.name()).filter(this::serves).isPresent())
        .toList();
  }

  private boolean serves(ToolSpec tool) {
    return caller.seat() == null
        || !(tool.findsWorkspaces() || tool.type().equals(WorkspaceClear.class));
  }
}
