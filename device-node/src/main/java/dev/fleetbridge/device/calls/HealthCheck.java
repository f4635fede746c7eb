package dev.fleetbridge.device.calls;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.ToolSpec;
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

  public HealthCheck(Capabilities capabilities, Duration patience) {
    this.patience = patience;
    this.capabilities = capabilities;
  }

  /** Says what is wrong, if anything, and sends the next probes, but none on top of a stuck one. */
  public synchronized String next() {
    var stuck = new ArrayList<String>();
    capabilities.offeredTools().stream()
        .filter(PROBES::containsKey)
        .sorted()
        .forEach(
            tool -> {
              Job last = jobs.get(tool);
              Outcome outcome = last == null ? null : last.outcome().getNow(null);
              boolean waiting = last != null && outcome == null;
              boolean busy =
                  outcome instanceof Outcome.Failed failed
                      && failed.problem().code() == ErrorCode.BUSY;
              if (busy || (last != null && waiting && last.isOverdue(System.nanoTime()))) {
                stuck.add(tool);
              }
              if (!waiting) {
                probe(tool);
              }
            });
    return stuck.isEmpty() ? "" : "its workers do not answer " + String.join(" or ", stuck);
  }

  /** Probes that were sent to replaced workers will never be answered. */
  public synchronized void forget() {
    jobs.clear();
  }

  private void probe(String tool) {
    var probe =
        Call.newBuilder()
            .setId(Handles.create("health"))
            .setCallerId("health check")
            .setReplyWithinMillis((int) patience.toMillis());
    var job = new Job(probe.build(), Effect.READS, Profile.STRICT, _ -> {});
    jobs.put(tool, job);
    try {
      ToolSpec spec = capabilities.offered(tool);
      capabilities.submit(spec, spec.bind(Json.tree(requireNonNull(PROBES.get(tool)))), job);
    } catch (Refusal disabledJustNow) {
      job.fail(disabledJustNow);
    }
  }
}
