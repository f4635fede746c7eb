package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_click",
    summary = "Click an element. Actions reply with what changed; expect checks the effect.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.RUNS_PROGRAMS)
public record Click(
    @Role(Role.Kind.HANDLE) @Nullable String tabId,
    @Role(Role.Kind.NAME) @Range(max = 20) String elementId,
    @Nullable Expectation expect)
    implements BrowserTool.Acting {}
