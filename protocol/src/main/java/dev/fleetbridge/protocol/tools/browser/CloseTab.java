package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_close_tab",
    summary = "Close a tab of the AI group.",
    scope = Scope.DRIVE_BROWSER,
    effect = Effect.DESTROYS)
public record CloseTab(@Role(Role.Kind.HANDLE) @Nullable String tabId)
    implements BrowserTool.Arranging {

  public record Result(String closed) implements ToolResult {
    @Override
    public String render() {
      return "Closed " + closed;
    }
  }
}
