package dev.fleetbridge.protocol.tools.commands;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "list_processes",
    summary = "List the device's processes, largest first.",
    scope = Scope.PROCESS,
    effect = Effect.READS)
public record ListProcesses(
    @Nullable String nameFilter, @Default("200") @Range(min = 1, max = 1000) int limit)
    implements CommandTool {

  /** One process. Secrets in its command line are masked. */
  public record Row(
      int pid,
      int ppid,
      String name,
      String user,
      String status,
      long rssBytes,
      Instant started,
      String cmdline) {
    public String render() {
      return "%d %d %s %s %d %s"
          .formatted(pid, ppid, user, status, rssBytes >> 20, cmdline.isEmpty() ? name : cmdline);
    }
  }

  /** As many as were asked for and fit a reply. */
  public record Result(List<Row> processes, int matched, boolean truncated) implements ToolResult {
    @Override
    public String render() {
      String facts =
          "%d of %d processes (pid ppid user status MiB command)"
              .formatted(processes.size(), matched);
      return processes.stream()
          .map(row -> "\n" + row.render())
          .collect(
              joining("", facts, truncated ? "\n[more: narrow the list with name_filter]" : ""));
    }
  }
}
