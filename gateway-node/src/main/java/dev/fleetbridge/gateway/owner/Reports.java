package dev.fleetbridge.gateway.owner;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.gateway.approvals.Approval;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.protocol.tools.fleet.ListDevices;
import dev.fleetbridge.runtime.Version;
import dev.fleetbridge.runtime.control.ControlAnswer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the owner's listing commands print, as a table or as JSON. */
final class Reports {
  private Reports() {}

  static ControlAnswer tokens(List<Token> tokens, boolean json) {
    if (json) {
      return ControlAnswer.of(Json.text(tokens));
    }
    return table(
        List.of("NAME", "ROUTE", "SCOPES", "DEVICES", "TOOLSETS", "CREATED"),
        "No tokens. Make one with `fleetbridge token create NAME`.",
        tokens.stream()
            .map(
                token ->
                    List.of(
                        token.name(),
                        Names.of(token.grant().route()),
                        words(token.grant().scopes().stream().map(Names::of), "none"),
                        words(token.grant().devices().stream(), "all"),
                        words(token.grant().toolsets().stream().map(Names::of), "any"),
                        time(token.createdAt())))
            .toList());
  }

  static ControlAnswer devices(List<ListDevices.Entry> devices, boolean json) {
    if (json) {
      return ControlAnswer.of(Json.text(devices));
    }
    return table(
        List.of("NAME", "STATE", "PLATFORM", "COMMANDS", "LABELS", "ROOTS"),
        "No devices. Enrol one with `fleetbridge invite NAME`.",
        devices.stream()
            .map(
                device ->
                    List.of(
                        device.device(),
                        device.state()
                            + (device.lastSeen() == null
                                ? ""
                                : " since " + time(device.lastSeen())),
                        device.info().platform(),
                        device.policy().commandMode(),
                        words(device.labels().entrySet().stream().map(Object::toString), "-"),
                        words(
                            device.policy().readableRoots().stream()
                                .map(
                                    root ->
                                        root
                                            + (device.policy().writableRoots().contains(root)
                                                ? " (rw)"
                                                : "")),
                            "-")))
            .toList());
  }

  static ControlAnswer approvals(List<Approval> pending, boolean json) {
    if (json) {
      return ControlAnswer.of(Json.text(pending));
    }
    return new ControlAnswer(
        true,
        pending.stream().map(Approval::render).collect(joining("\n\n")),
        pending.isEmpty()
            ? "Nothing is waiting for approval."
            : "Answer with `fleetbridge approve ID` or `fleetbridge deny ID`.");
  }

  /** The stable form of {@code status --json}. */
  public record Status(
      boolean running,
      String version,
      @Nullable String mcpUrl,
      String deviceAddress,
      int devices,
      long devicesOnline,
      int tokens,
      int pendingApprovals) {}

  static ControlAnswer status(
      Standing standing, List<ListDevices.Entry> devices, int tokens, int pending, boolean json) {
    var status =
        new Status(
            standing.mcpUrl() != null,
            Version.CURRENT,
            standing.mcpUrl(),
            standing.deviceHost() + ":" + standing.devicePort(),
            devices.size(),
            devices.stream().filter(ListDevices.Entry::online).count(),
            tokens,
            pending);
    String text =
        """
        gateway    %s
        devices    %d of %d online, dialling %s
        tokens     %d
        approvals  %d waiting"""
            .formatted(
                status.running()
                    ? "running " + status.version() + " at " + status.mcpUrl()
                    : "stopped",
                status.devicesOnline(),
                status.devices(),
                status.deviceAddress(),
                tokens,
                pending);
    return new ControlAnswer(
        status.running(),
        json ? Json.text(status) : text,
        status.running() ? "" : "Start it with `fleetbridge up`.");
  }

  /** Cells may hold what a device said of itself, so each is made safe for a terminal. */
  static ControlAnswer table(List<String> heads, String ifEmpty, List<List<String>> rows) {
    if (rows.isEmpty()) {
      return new ControlAnswer(true, "", ifEmpty);
    }
    List<List<String>> lines =
        Stream.concat(Stream.of(heads), rows.stream())
            .map(row -> row.stream().map(Visible::escape).toList())
            .toList();
    String format =
        IntStream.range(0, heads.size() - 1)
            .map(
                column ->
                    lines.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow())
            .mapToObj(width -> "%-" + width + "s  ")
            .collect(joining("", "", "%s"));
    return ControlAnswer.of(
        lines.stream().map(row -> format.formatted(row.toArray())).collect(joining("\n")));
  }

  static String words(Stream<String> words, String ifNone) {
    String joined = words.sorted().collect(joining(","));
    return joined.isEmpty() ? ifNone : joined;
  }

  static String time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
