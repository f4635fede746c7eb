package dev.fleetbridge.protocol.tools.browser;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_find",
    summary = "Find elements by text, role or CSS selector, in frames and shadow roots too.",
    scope = Scope.READ_BROWSER,
    effect = Effect.READS)
public record FindElements(
    @Role(Role.Kind.HANDLE) @Nullable String tabId,
    @Doc("Part of its name or own text, in any case.") @Range(min = 1) @Nullable String text,
    @Role(Role.Kind.NAME) @Nullable String role,
    @Range(min = 1) @Nullable String selector,
    @Default("false") boolean visibleOnly,
    @Default("20") @Range(min = 1, max = 100) int limit)
    implements BrowserTool.Looking {
  public FindElements {
    if (text == null && role == null && selector == null) {
      throw new IllegalArgumentException("Give text, role or selector.");
    }
  }

  public record Result(List<ElementState> elements, boolean more) implements ToolResult {
    @Override
    public String render() {
      return elements.size()
          + " found"
          + (more ? ", and there are more. Narrow the search" : "")
          + elements.stream().map(element -> "\n" + element.render()).collect(joining());
    }
  }
}
