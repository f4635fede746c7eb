package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_select_option",
    summary = "Choose in a select element, by label or value.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.RUNS_PROGRAMS)
public record SelectOption(
    @Role(Role.Kind.HANDLE) @Nullable String tabId,
    @Role(Role.Kind.NAME) @Range(max = 20) String elementId,
    @Range(max = 1000) List<String> values,
    @Nullable Expectation expect)
    implements BrowserTool.Acting {}
