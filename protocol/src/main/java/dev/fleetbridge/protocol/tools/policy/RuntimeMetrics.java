package dev.fleetbridge.protocol.tools.policy;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

@Tool(
    name = "runtime_metrics",
    summary =
        "Show counts and latency of your own calls since the gateway started. Each workspace has its own.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record RuntimeMetrics(
    @Doc("Add a row for each tool.") @Default("true") boolean includeTools,
    @Doc("How many recent calls to list.") @Default("10") @Range(min = 0, max = 50) int recentLimit)
    implements PolicyTool {

  /** Totals, then rows. It holds no arguments and no results. */
  public record Result(long calls, long failures, List<ToolRow> tools, List<RecentCall> recent)
      implements ToolResult {
    @Override
    public String render() {
      var text = new StringJoiner("\n").add("%d calls, %d failed".formatted(calls, failures));
      for (ToolRow row : tools) {
        text.add(
            String.format(
                Locale.ROOT,
                "%s: %d calls, %d failed, mean %.1f ms, slowest %.1f ms",
                row.tool(),
                row.calls(),
                row.failures(),
                row.meanMillis(),
                row.maxMillis()));
      }
      for (RecentCall call : recent) {
        text.add(
            String.format(
                Locale.ROOT,
                "%s %s %s %.1f ms",
                call.time(),
                call.tool(),
                call.outcome(),
                call.millis()));
      }
      return text.toString();
    }
  }

  /** One tool's totals. */
  public record ToolRow(
      String tool, long calls, long failures, double meanMillis, double maxMillis) {}

  /** One finished call. */
  public record RecentCall(Instant time, String tool, String outcome, double millis) {}
}
