package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

/**
 * A tab.
 *
 * @param active whether it is in front in its window
 * @param working whether the caller's calls go to it by default
 * @param withheld why its address and title are left out, if they are
 */
public record TabInfo(
    String tabId,
    Space space,
    boolean active,
    boolean working,
    @Nullable String url,
    @Nullable String title,
    @Nullable String withheld)
    implements ToolResult {
  /** Whose a tab is. */
  public enum Space {
    AI,
    HUMAN
  }

  @Override
  public String render() {
    return tabId
        + " "
        + Names.of(space)
        + (active ? " active" : "")
        + (working ? " working" : "")
        + (withheld == null ? " " + url + " " + title : " (" + withheld + ")");
  }
}
