package dev.fleetbridge.protocol.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.fleet.SendCopy;
import java.util.regex.Pattern;

/**
 * A request for an MCP server that a device passes on. The server checks the arguments.
 *
 * @param name a tool's public name, or SERVER/METHOD for any other request
 * @param arguments the tool's arguments, or that request's parameters
 */
public record UpstreamCall(@Role(Role.Kind.NAME) String name, ObjectNode arguments)
    implements Conversing {
  public static final int MAX_NAME_CHARS = 64;
  public static final char SEPARATOR = '/';

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1," + MAX_NAME_CHARS + "}");

  public static ToolSpec spec(String name, Scope scope, boolean readOnly) {
    return new ToolSpec(
        name,
        "",
        scope,
        readOnly ? Effect.READS : Effect.RUNS_PROGRAMS,
        false,
        Toolset.UPSTREAM,
        UpstreamCall.class);
  }

  /**
   * Whether a server's tool may go by this name: every client takes it, and none of ours has it.
   */
  public static boolean mayBeNamed(String name) {
    return NAME.matcher(name).matches()
        && ToolCatalog.find(name).isEmpty()
        && !name.equals(SendCopy.SPEC.name());
  }
}
