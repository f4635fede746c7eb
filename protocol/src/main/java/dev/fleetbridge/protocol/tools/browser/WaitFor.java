package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_wait_for",
    summary = "Wait until the page shows something.",
    scope = Scope.READ_BROWSER,
    effect = Effect.READS)
public record WaitFor(@Role(Role.Kind.HANDLE) @Nullable String tabId, Expectation condition)
    implements BrowserTool.Looking {

  public record Result(String tabId, String url, String changes) implements ToolResult {
    @Override
    public String render() {
      return tabId + " met the condition at " + url + (changes.isEmpty() ? "" : "\n" + changes);
    }
  }
}
