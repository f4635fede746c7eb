package dev.fleetbridge.protocol.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Schemas;
import dev.fleetbridge.protocol.shape.Shape;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceList;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceSelect;
import java.util.List;

/** Everything known about a tool, all read from its record. */
public record ToolSpec(
    String name,
    String summary,
    Scope scope,
    Effect effect,
    boolean onGateway,
    Toolset toolset,
    Class<? extends ToolCall> type) {

  public static ToolSpec of(Toolset toolset, Class<? extends ToolCall> type) {
    Tool tool = type.getAnnotation(Tool.class);
    return new ToolSpec(
        tool.name(), tool.summary(), tool.scope(), tool.effect(), tool.onGateway(), toolset, type);
  }

  public Shape.Fields shape() {
    return Shapes.of(type);
  }

  public List<Shape.Field> argumentsWith(Role.Kind kind) {
    return shape().byName().values().stream().filter(field -> field.role() == kind).toList();
  }

  /** Validates arguments, or refuses with every fault. */
  public ToolCall bind(JsonNode arguments) {
    if (toolset == Toolset.UPSTREAM && arguments instanceof ObjectNode unchecked) {
      return new UpstreamCall(name, unchecked);
    }
    return Shapes.read(
        type,
        arguments,
        "argument",
        faults ->
            new Problem(
                ErrorCode.INVALID_ARGUMENT,
                faults,
                "Nothing ran. Correct the arguments and call " + name + " again."));
  }

  /** Whether it is one of the two that a chat calls before it has a workspace. */
  public boolean findsWorkspaces() {
    return type.equals(WorkspaceSelect.class) || type.equals(WorkspaceList.class);
  }

  /** Whether it works on a workspace's own state, and so in no other place. */
  public boolean needsWorkspace() {
    return onGateway
        && (toolset == Toolset.WORKSPACE
            || toolset == Toolset.WORKFLOW
            || toolset == Toolset.MEMORY)
        && !findsWorkspaces();
  }

  /** The entry where a chat's binding says which workspace is meant. */
  public ObjectNode sessionListing() {
    ObjectNode listing = listing(false);
    if (!type.equals(WorkspaceSelect.class)) {
      listing
          .withObject("/inputSchema/properties")
          .putObject(WorkspaceSelect.BINDING)
          .put("type", "string");
    }
    if (!findsWorkspaces()) {
      listing.withArray("/inputSchema/required").add(WorkspaceSelect.BINDING);
    }
    return listing;
  }

  /** The entry in {@code tools/list}. Hints that equal the MCP defaults are left out. */
  public ObjectNode listing(boolean takesDevice) {
    if (takesDevice && needsWorkspace()) {
      return sessionListing();
    }
    ObjectNode schema = Schemas.of(shape());
    if (takesDevice && !onGateway) {
      schema.withObjectProperty("properties").putObject("device").put("type", "string");
    }
    ObjectNode listing = Json.object().put("name", name).put("description", summary);
    listing.set("inputSchema", schema);
    ObjectNode hints = listing.putObject("annotations").put("readOnlyHint", !effect.changes());
    if (effect.changes()) {
      hints.put("destructiveHint", effect != Effect.ADDS);
    }
    hints.put("openWorldHint", effect == Effect.RUNS_PROGRAMS);
    return listing;
  }
}
