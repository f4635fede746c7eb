package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_activate_tab",
    summary = "Bring a tab to the front. This takes the person's focus.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.ADDS)
public record ActivateTab(@Role(Role.Kind.HANDLE) @Nullable String tabId)
    implements BrowserTool.Arranging {}
