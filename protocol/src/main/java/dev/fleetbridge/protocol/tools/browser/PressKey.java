package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_press_key",
    summary = "Press a key, such as Enter or Control+a, on an element or where the focus is.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.RUNS_PROGRAMS)
public record PressKey(
    @Role(Role.Kind.HANDLE) @Nullable String tabId,
    @Range(min = 1, max = 60) String key,
    @Role(Role.Kind.NAME) @Range(max = 20) @Nullable String elementId,
    @Nullable Expectation expect)
    implements BrowserTool.Acting {}
