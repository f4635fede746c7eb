package dev.fleetbridge.protocol.tools.desktop;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "list_windows",
    summary = "List the titles of visible windows.",
    scope = Scope.OBSERVE_DESKTOP,
    effect = Effect.READS)
public record ListWindows() implements DesktopTool {}
