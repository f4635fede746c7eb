package dev.fleetbridge.cli.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.protocol.tools.fleet.ListDevices;
import dev.fleetbridge.runtime.Failures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tries each kind of work that one device offers, through the gateway, and checks the answers. */
final class DeviceDrill {
  private final ListDevices.Entry device;
  private final boolean write;
  private final String marker = Handles.create("fleetbridge-drill");
  private final List<Check> checks = new ArrayList<>();

  /** The stable form of a device in {@code drill --json}. */
  public record Report(String device, boolean ready, List<Check> checks) {
    String render() {
      return device
          + (ready ? ": ready" : ": NOT READY")
          + checks.stream()
              .map(
                  check ->
                      "\n  %-4s %-8s %s"
                          .formatted(
                              check.ok() ? "ok" : "FAIL",
                              check.name(),
                              Visible.escape(
                                  requireNonNullElse(check.problem(), check.millis() + " ms"))))
              .collect(joining());
    }
  }

  /** One probe. */
  public record Check(String name, boolean ok, long millis, @Nullable String problem) {}

  private interface Probe {
    boolean answersRightly() throws IOException;
  }

  DeviceDrill(ListDevices.Entry device, boolean write) {
    this.device = device;
    this.write = write;
  }

  Report run() {
    boolean healthy = device.online() && device.degraded() == null;
    checks.add(new Check("link", healthy, 0, healthy ? null : device.state()));
    if (healthy) {
      check(
          "system", "get_system_info", () -> call("get_system_info").path("cpu_count").asInt() > 0);
      for (String root : device.policy().readableRoots()) {
        check(
            "files",
            "list_directory",
            () -> call("list_directory", "path", root).path("entries").isArray());
        check(
            "search",
            "search_files",
            () ->
                call("search_files", "path", root, "pattern", "*", "max_results", "1")
                    .path("matches")
                    .isArray());
      }
      // An allowlist may hold nothing that is harmless to run.
      if (device.policy().commandMode().equals("unrestricted")) {
        check(
            "commands",
            "run_command",
            () ->
                call("run_command", "command", "echo " + marker)
                    .path("stdout")
                    .asText()
                    .contains(marker));
      }
      for (String root : write ? device.policy().writableRoots() : List.<String>of()) {
        check("write", "write_file", () -> writesAndUndoes(root + "/" + marker));
      }
    }
    return new Report(device.device(), checks.stream().allMatch(Check::ok), checks);
  }

  private boolean writesAndUndoes(String file) throws IOException {
    String change = call("write_file", "path", file, "content", marker).path("change_id").asText();
    try {
      return call("read_file", "path", file).path("content").asText().equals(marker);
    } finally {
      call("undo_change", "change_id", change);
    }
  }

  private void check(String name, String tool, Probe probe) {
    if (!device.tools().contains(tool)) {
      return;
    }
    long start = System.nanoTime();
    String problem;
    try {
      problem = probe.answersRightly() ? null : tool + " gave a wrong answer";
    } catch (IOException | RuntimeException failure) {
      problem = Failures.problemOf(failure).render().replace('\n', ' ');
    }
    checks.add(new Check(name, problem == null, (System.nanoTime() - start) / 1_000_000, problem));
  }

  private JsonNode call(String tool, String... namesAndValues) throws IOException {
    var arguments = new HashMap<>(Map.of("device", device.device()));
    for (int i = 0; i < namesAndValues.length; i += 2) {
      arguments.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return GatewayClient.result(tool, arguments);
  }
}
