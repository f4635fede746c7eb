package dev.fleetbridge.protocol.tools.browser;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_list_tabs",
    summary = "List the tabs: yours in the AI group, and the person's, which can only be read.",
    scope = Scope.READ_BROWSER,
    effect = Effect.READS)
public record ListTabs(@Default("0") @Range(min = 0) int offset) implements BrowserTool.Looking {
  /** Addresses come without their query and fragment, which often hold keys. */
  public record Result(List<TabInfo> tabs, int count, @Nullable Integer nextOffset)
      implements ToolResult {
    @Override
    public String render() {
      return count
          + " tabs"
          + (nextOffset == null ? "" : ". Read on with offset=" + nextOffset)
          + tabs.stream().map(tab -> "\n" + tab.render()).collect(joining());
    }
  }
}
