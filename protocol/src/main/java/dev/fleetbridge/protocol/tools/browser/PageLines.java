package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

/**
 * One stretch of a view of a page.
 *
 * @param offset its first line, from 0
 * @param partial whether the page is too large for the view to hold all of it
 */
public record PageLines(
    String tabId,
    String url,
    String title,
    String content,
    int offset,
    int totalLines,
    @Nullable Integer nextOffset,
    boolean partial)
    implements ToolResult {
  @Override
  public String render() {
    return tabId
        + " "
        + url
        + " \""
        + title
        + "\", "
        + totalLines
        + " lines"
        + (offset == 0 ? "" : ", from " + offset)
        + (partial
            ? ". The page is too large to take in whole; browser_find searches the rest"
            : "")
        + (nextOffset == null
            ? ""
            : ". Read on with offset=" + nextOffset + ", or use browser_find")
        + "\n"
        + content;
  }
}
