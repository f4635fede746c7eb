package dev.fleetbridge.protocol.tools.filesroute;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.tools.ToolCall;

/** A call that is served by rewriting it as a call to an ordinary tool. */
public sealed interface RouteTool extends ToolCall
    permits RouteListDirectory, RouteEditBlock, StartSearch {
  String target();

  ObjectNode targetArguments();
}
