package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_back",
    summary = "Go back one page.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.RUNS_PROGRAMS)
public record GoBack(@Role(Role.Kind.HANDLE) @Nullable String tabId)
    implements BrowserTool.Navigating {}
