package dev.fleetbridge.protocol.tools.browser;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;

@Tool(
    name = "browser_list_downloads",
    summary = "List recent downloads, newest first.",
    scope = Scope.READ_BROWSER,
    effect = Effect.READS)
public record ListDownloads(@Default("10") @Range(min = 1, max = 50) int limit)
    implements BrowserTool.Looking {

  public record Result(List<DownloadInfo> downloads) implements ToolResult {
    @Override
    public String render() {
      return downloads.size()
          + " downloads"
          + downloads.stream().map(download -> "\n" + download.render()).collect(joining());
    }
  }
}
