package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;

@Tool(
    name = "browser_get_routing_policy",
    summary = "Say when a computer-use tool may stand in for these tools.",
    scope = Scope.READ_BROWSER,
    effect = Effect.READS)
public record GetRoutingPolicy() implements BrowserTool.Looking {

  public record Result(Fallback action, String scope) implements ToolResult {
    @Override
    public String render() {
      return "fallback action=%s scope=%s\nUse the browser tools for every web page. They cannot reach Chrome's own pages or native dialogs. %s A stale element, a timeout, a debugger failure or a refusal by policy is never a reason to fall back."
          .formatted(Names.of(action), scope, action.advice());
    }
  }
}
