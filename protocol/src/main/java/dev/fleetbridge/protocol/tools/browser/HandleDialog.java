package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_handle_dialog",
    summary = "Answer an alert, confirm or prompt.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.RUNS_PROGRAMS)
public record HandleDialog(
    @Role(Role.Kind.HANDLE) @Nullable String tabId,
    boolean accept,
    @Doc("For a prompt.") @Range(max = 100_000) @Nullable String text,
    @Nullable Expectation expect)
    implements BrowserTool.Acting {}
