package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "browser_select_ai_tab",
    summary = "Make a tab of the AI group your working tab, without showing it.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.ADDS)
public record SelectAiTab(@Role(Role.Kind.HANDLE) String tabId) implements BrowserTool.Arranging {}
