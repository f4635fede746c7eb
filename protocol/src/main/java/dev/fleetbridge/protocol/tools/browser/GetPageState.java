package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_get_page_state",
    summary = "Show a tab's address, size, scroll position and any open dialog.",
    scope = Scope.READ_BROWSER,
    effect = Effect.READS)
public record GetPageState(@Role(Role.Kind.HANDLE) @Nullable String tabId)
    implements BrowserTool.Looking {
  /** In CSS pixels. */
  public record Viewport(
      int width,
      int height,
      int scrollX,
      int scrollY,
      int pageWidth,
      int pageHeight,
      double pixelRatio) {
    String render() {
      return "viewport %dx%d at %d,%d of %dx%d"
          .formatted(width, height, scrollX, scrollY, pageWidth, pageHeight);
    }
  }

  /** A page behind a dialog cannot be measured. */
  public record Result(
      TabInfo tab, boolean loading, @Nullable Viewport viewport, @Nullable PageDialog dialog)
      implements ToolResult {
    @Override
    public String render() {
      return tab.render()
          + (loading ? "\nloading" : "")
          + (viewport == null ? "" : "\n" + viewport.render())
          + (dialog == null ? "" : "\n" + dialog.render());
    }
  }
}
