package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_get_element_state",
    summary = "Read an element again.",
    scope = Scope.READ_BROWSER,
    effect = Effect.READS)
public record GetElementState(
    @Role(Role.Kind.HANDLE) @Nullable String tabId,
    @Role(Role.Kind.NAME) @Range(max = 20) String elementId)
    implements BrowserTool.Looking {}
