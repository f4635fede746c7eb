package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What came of an action.
 *
 * @param transportSuccess whether the browser took the input, which says nothing of its effect
 * @param effectVerified whether {@code expect} came true; null without one
 * @param requiresForeground set if it did not, and the tab is in the background
 * @param changes the lines of the snapshot that are new (+), changed (~) or gone (-), or the start
 *     of a new page's snapshot
 */
public record ActionReport(
    String tabId,
    boolean transportSuccess,
    @Nullable Boolean effectVerified,
    @Nullable Boolean requiresForeground,
    @Nullable String url,
    @Nullable PageDialog dialog,
    List<String> notes,
    String changes)
    implements ToolResult {
  @Override
  public String render() {
    var lines = new StringJoiner("\n");
    lines.add(
        tabId
            + " transport_success="
            + transportSuccess
            + (effectVerified == null ? "" : " effect_verified=" + effectVerified)
            + (requiresForeground == null
                ? ""
                : " requires_foreground=true (if the page needs focus, use browser_activate_tab)")
            + (url == null ? "" : " " + url));
    if (dialog != null) {
      lines.add(dialog.render());
    }
    notes.forEach(lines::add);
    return (changes.isEmpty() ? lines : lines.add(changes)).toString();
  }
}
