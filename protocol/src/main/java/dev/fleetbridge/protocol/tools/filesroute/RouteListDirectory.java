package dev.fleetbridge.protocol.tools.filesroute;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "list_directory",
    summary = "List a folder. Links are listed and not followed.",
    scope = Scope.READ,
    effect = Effect.READS)
public record RouteListDirectory(
    @Role(Role.Kind.PATH) String path,
    @Default("2") @Range(min = 1, max = 10) int depth,
    @Doc("Also open .git and git-ignored folders.") @Default("false") boolean includeIgnored)
    implements RouteTool {

  @Override
  public String target() {
    return "list_directory";
  }

  @Override
  public ObjectNode targetArguments() {
    return (ObjectNode) Json.tree(this);
  }
}
