package dev.fleetbridge.device.calls;

import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.ToolCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.TreeMap;

/**
 * Tells the gateway whether the workers answer. It puts real calls through their actors and pools,
 * because a wedged device can go on sending heartbeats.
 */
public final class HealthCheck {

  /** Calls that change nothing, one for each kind of worker. */
  private static final Map<String, Map<String, String>> PROBES =
      Map.of(
          "get_file_info",
          Map.of("path", "."),
          "list_searches",
          Map.of(),
          "list_sessions",
          Map.of());

  private final Capabilities capabilities;
  private final Duration patience;
  private final Map<String, Job> jobs = new TreeMap<>();
  private final Map<String, ToolCall> calls = new TreeMap<>();

  public HealthCheck(Capabilities capabilities, Duration patience) {
    this.patience = patience;
    this.capabilities = capabilities;
    for (String tool : capabilities.offeredTools()) {
      if (PROBES.containsKey(tool)) {
        calls.put(tool, capabilities.offered(tool).bind(Json.tree(PROBES.get(tool))));
      }
    }
  }

  /** Says what is wrong, if anything, and sends the next probes, but none on top of a stuck one. */
  public synchronized String next() {
    var stuck = new ArrayList<String>();
    calls.forEach(
        (tool, call) -> {
          Job last = jobs.get(tool);
          Outcome outcome = last == null ? null : last.outcome().getNow(null);
          boolean waiting = last != null && outcome == null;
          boolean busy =
              outcome instanceof Outcome.Failed failed && failed.problem().code() == ErrorCode.BUSY;
          if (busy || (last != null && waiting && last.isOverdue(System.nanoTime()))) {
            stuck.add(tool);
          }
          if (!waiting) {
            probe(tool, call);
          }
        });
    return stuck.isEmpty() ? "" : "its workers do not answer " + String.join(" or ", stuck);
  }

  private void probe(String tool, ToolCall call) {
    var probe =
        Call.newBuilder()
            .setId(Handles.create("health"))
            .setCallerId("health check")
            .setReplyWithinMillis((int) patience.toMillis());
    var job = new Job(probe.build(), Effect.READS, Profile.STRICT, _ -> {});
    jobs.put(tool, job);
    capabilities.submit(capabilities.offered(tool), call, job);
  }
}
