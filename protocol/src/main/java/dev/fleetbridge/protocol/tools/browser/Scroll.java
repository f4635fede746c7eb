package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_scroll",
    summary =
        "Scroll the page or an element by x and y pixels. With neither, bring the element into view.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.RUNS_PROGRAMS)
public record Scroll(
    @Role(Role.Kind.HANDLE) @Nullable String tabId,
    @Role(Role.Kind.NAME) @Range(max = 20) @Nullable String elementId,
    @Default("0") int x,
    @Default("0") int y)
    implements BrowserTool.Acting {
  public Scroll {
    if (elementId == null && x == 0 && y == 0) {
      throw new IllegalArgumentException("Give element_id, x or y.");
    }
  }
}
