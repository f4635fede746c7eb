package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

/**
 * A download.
 *
 * @param state in_progress, complete or interrupted
 * @param origin the site that it came from, without the address, which often holds a key
 */
public record DownloadInfo(
    String path, String state, long bytes, String origin, @Nullable String error)
    implements ToolResult {
  @Override
  public String render() {
    return "%s%s, %d bytes from %s: %s"
        .formatted(state, error == null ? "" : " (" + error + ")", bytes, origin, path);
  }
}
