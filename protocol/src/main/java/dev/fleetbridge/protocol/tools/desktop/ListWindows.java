package dev.fleetbridge.protocol.tools.desktop;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;

@Tool(
    name = "list_windows",
    summary = "List the titles of visible windows.",
    scope = Scope.OBSERVE_DESKTOP,
    effect = Effect.READS)
public record ListWindows() implements DesktopTool {

  /** A top-level window. */
  public record Window(String id, String title) {}

  /** The count includes any windows that did not fit. */
  public record Result(List<Window> windows, int count) implements ToolResult {
    @Override
    public String render() {
      return windows.stream()
          .map(window -> "\n" + window.id() + " " + window.title())
          .collect(joining("", windows.size() + " of " + count + " windows", ""));
    }
  }
}
