package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_download",
    summary =
        "Download an address, or what clicking an element gives, into the browser's download folder.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.RUNS_PROGRAMS)
public record DownloadFile(
    @Role(Role.Kind.HANDLE) @Nullable String tabId,
    @Role(Role.Kind.NAME) @Range(max = 20) @Nullable String elementId,
    @Range(min = 1, max = 8192) @Nullable String url)
    implements BrowserTool.Acting {
  public DownloadFile {
    if ((elementId == null) == (url == null)) {
      throw new IllegalArgumentException("Give either element_id or url.");
    }
  }
}
