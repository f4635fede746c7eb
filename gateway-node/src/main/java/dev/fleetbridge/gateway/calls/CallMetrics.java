package dev.fleetbridge.gateway.calls;

import dev.fleetbridge.protocol.tools.policy.RuntimeMetrics;
import dev.fleetbridge.runtime.audit.AuditedCall;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Counts of each caller's calls since the gateway started. It never sees arguments or results. */
final class CallMetrics {
  private static final int RECENT = 50;

  private final Map<String, OfCaller> byCaller = new ConcurrentHashMap<>();

  OfCaller of(Caller caller) {
    return byCaller.computeIfAbsent(
        Action.ownerOf(caller.token(), caller.workspace()), _ -> new OfCaller());
  }

  private static final class OfTool {
    long calls;
    long failures;
    long micros;
    long maxMicros;
  }

  /** One caller's share. */
  static final class OfCaller {
    private final Map<String, OfTool> tools = new TreeMap<>();
    private final Deque<RuntimeMetrics.RecentCall> recent = new ArrayDeque<>();

    synchronized void count(String tool, String outcome, long micros) {
      OfTool totals = tools.computeIfAbsent(tool, _ -> new OfTool());
      totals.calls++;
      totals.failures += outcome.equals(AuditedCall.OK) ? 0 : 1;
      totals.micros += micros;
      totals.maxMicros = Math.max(totals.maxMicros, micros);
      if (recent.size() == RECENT) {
        recent.removeLast();
      }
      recent.addFirst(new RuntimeMetrics.RecentCall(Instant.now(), tool, outcome, micros / 1000.0));
    }

    synchronized RuntimeMetrics.Result report(RuntimeMetrics request) {
      var rows = new ArrayList<RuntimeMetrics.ToolRow>();
      tools.forEach(
          (tool, totals) ->
              rows.add(
                  new RuntimeMetrics.ToolRow(
                      tool,
                      totals.calls,
                      totals.failures,
                      totals.micros / 1000.0 / totals.calls,
                      totals.maxMicros / 1000.0)));
      return new RuntimeMetrics.Result(
          rows.stream().mapToLong(RuntimeMetrics.ToolRow::calls).sum(),
          rows.stream().mapToLong(RuntimeMetrics.ToolRow::failures).sum(),
          request.includeTools() ? rows : List.of(),
          recent.stream().limit(request.recentLimit()).toList());
    }
  }
}
