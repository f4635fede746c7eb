package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "browser_open_tab",
    summary =
        "Open a background tab in the AI group. It becomes your working tab, the default of every tab_id.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.RUNS_PROGRAMS)
public record OpenTab(@Range(min = 1, max = 8192) String url) implements BrowserTool.Navigating {}
