package dev.fleetbridge.protocol.tools.filesroute;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "edit_block",
    summary = "Replace exact text in a file. Fails unless it occurs as often as expected.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS)
public record RouteEditBlock(
    @Role(Role.Kind.PATH) String filePath,
    String oldString,
    String newString,
    @Default("1") @Range(min = 1) int expectedReplacements)
    implements RouteTool {

  @Override
  public String target() {
    return "edit_block";
  }

  @Override
  public ObjectNode targetArguments() {
    return ((ObjectNode) Json.tree(this)).put("path", filePath).without("file_path");
  }
}
