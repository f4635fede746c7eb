package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

/**
 * An element as it is now.
 *
 * @param value never that of a password or hidden field
 * @param rect in CSS pixels from the corner of its own frame's viewport
 */
public record ElementState(
    String elementId,
    String role,
    String name,
    boolean visible,
    boolean enabled,
    @Nullable Boolean checked,
    @Nullable Boolean selected,
    @Nullable String value,
    @Nullable String href,
    Rect rect)
    implements ToolResult {
  public record Rect(int x, int y, int width, int height) {}

  @Override
  public String render() {
    return "[%s] %s \"%s\" visible=%s enabled=%s".formatted(elementId, role, name, visible, enabled)
        + (checked == null ? "" : " checked=" + checked)
        + (selected == null ? "" : " selected=" + selected)
        + (value == null ? "" : " value=" + Json.tree(value))
        + (href == null ? "" : " href=" + href)
        + " rect=%d,%d,%dx%d".formatted(rect.x(), rect.y(), rect.width(), rect.height());
  }
}
