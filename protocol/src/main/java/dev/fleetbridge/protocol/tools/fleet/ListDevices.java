package dev.fleetbridge.protocol.tools.fleet;

import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "list_devices",
    summary =
        "List the devices you may use, with their roots. Pass a name as `device` to other tools.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record ListDevices(
    @Doc("Only these, such as env=prod.") @Role(Role.Kind.NAME) @Nullable String selector,
    @Default("0") @Range(min = 0) int offset)
    implements FleetTool {

  /** The devices within the caller's grant. */
  public record Result(int total, int online, int offset, List<Entry> devices)
      implements ToolResult {
    @Override
    public String render() {
      var text = new StringBuilder("%d devices, %d online".formatted(total, online));
      for (int i = 0; i < devices.size(); i++) {
        if (text.length() > Limits.REPLY_CHARS) {
          return text + "\n[more: list_devices offset=" + (offset + i) + "]";
        }
        text.append('\n').append(devices.get(i).render());
      }
      return text.toString();
    }
  }

  /** One device, as it last described itself. */
  public record Entry(
      String device,
      boolean online,
      @Nullable String degraded,
      Map<String, String> labels,
      List<Scope> scopes,
      List<String> tools,
      Machine info,
      Policy policy,
      @Nullable Instant enrolledAt,
      @Nullable Instant lastSeen) {

    public String state() {
      return !online ? "offline" : degraded == null ? "online" : "degraded (" + degraded + ")";
    }

    String render() {
      var line = new StringJoiner("  ").add(device).add(state());
      line.add(info.platform());
      labels.forEach((key, value) -> line.add(key + "=" + value));
      for (String root : policy.readableRoots()) {
        line.add(root + (policy.writableRoots().contains(root) ? " (read-write)" : " (read-only)"));
      }
      return line.add("commands: " + policy.commandMode()).toString();
    }
  }

  /** What the machine is. */
  public record Machine(String hostname, String platform, String version) {}

  /** The outline of the device's own policy. */
  public record Policy(
      List<String> readableRoots, List<String> writableRoots, String commandMode, String profile) {}
}
