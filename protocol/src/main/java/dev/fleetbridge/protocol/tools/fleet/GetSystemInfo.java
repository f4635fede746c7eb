package dev.fleetbridge.protocol.tools.fleet;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import java.util.StringJoiner;

@Tool(
    name = "get_system_info",
    summary = "Show a device's OS, memory, disks and policy.",
    scope = Scope.READ,
    effect = Effect.READS)
public record GetSystemInfo() implements FleetTool {

  /** The machine, and the policy in force on it. */
  public record Result(
      String hostname,
      String os,
      String osRelease,
      String machine,
      String java,
      String user,
      int cpuCount,
      long memoryTotalBytes,
      long memoryAvailableBytes,
      long uptimeSeconds,
      List<Disk> disks,
      List<String> policy)
      implements ToolResult {

    @Override
    public String render() {
      var text = new StringJoiner("\n");
      text.add(
          "%s: %s %s %s, user %s, %d CPUs, %d of %d MiB available, up %d s"
              .formatted(
                  hostname,
                  os,
                  osRelease,
                  machine,
                  user,
                  cpuCount,
                  memoryAvailableBytes >> 20,
                  memoryTotalBytes >> 20,
                  uptimeSeconds));
      for (Disk disk : disks) {
        text.add(
            "%s: %d of %d MiB free"
                .formatted(disk.root(), disk.freeBytes() >> 20, disk.totalBytes() >> 20));
      }
      policy.forEach(text::add);
      return text.toString();
    }
  }

  /** The file system under one root. */
  public record Disk(String root, long totalBytes, long freeBytes) {}
}
