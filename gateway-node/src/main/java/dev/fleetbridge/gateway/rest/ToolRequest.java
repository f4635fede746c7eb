package dev.fleetbridge.gateway.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import org.jspecify.annotations.Nullable;

/** The body of a call. */
public record ToolRequest(
    @Doc("The tool's name.") String tool,
    @Nullable ObjectNode arguments,
    @Doc("json gives the result's record, and text what an MCP client is shown.") @Default("json")
        Format format) {

  /** How the result is given. */
  public enum Format {
    JSON,
    TEXT
  }

  /** The gateway cannot vouch for a tool that is not its own. */
  boolean mayChange() {
    return ToolCatalog.find(tool).map(spec -> spec.effect().changes()).orElse(true);
  }

  static ToolRequest of(JsonNode body) {
    return Shapes.read(
        ToolRequest.class,
        body,
        "field",
        faults ->
            new Problem(
                ErrorCode.INVALID_ARGUMENT,
                faults,
                "Nothing ran. Send {\"tool\": NAME, \"arguments\": {...}}."));
  }
}
