package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_upload_file",
    summary =
        "Give files from the device's shared folders to a file input, or to the button that opens one.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.RUNS_PROGRAMS)
public record UploadFile(
    @Role(Role.Kind.HANDLE) @Nullable String tabId,
    @Role(Role.Kind.NAME) @Range(max = 20) String elementId,
    @Role(Role.Kind.PATH) @Range(min = 1, max = 20) List<String> paths,
    @Nullable Expectation expect)
    implements BrowserTool.Acting {}
