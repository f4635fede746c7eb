package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "browser_get_active_tab",
    summary = "Show the tab that the person has in front.",
    scope = Scope.READ_BROWSER,
    effect = Effect.READS)
public record GetActiveTab() implements BrowserTool.Looking {}
