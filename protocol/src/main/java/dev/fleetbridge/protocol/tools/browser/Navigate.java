package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_navigate",
    summary = "Load an http or https address. Opens a tab if you have none.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.RUNS_PROGRAMS)
public record Navigate(
    @Role(Role.Kind.HANDLE) @Nullable String tabId, @Range(min = 1, max = 8192) String url)
    implements BrowserTool.Navigating {}
