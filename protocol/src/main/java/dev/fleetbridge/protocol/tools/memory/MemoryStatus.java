package dev.fleetbridge.protocol.tools.memory;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;

@Tool(
    name = "memory_status",
    summary = "Show the memory's provider, project, health and capture counts.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record MemoryStatus(@Role(Role.Kind.PATH) @Default(".") String path) implements MemoryTool {
  /** Automatic capture on this gateway since it started. */
  public record Capture(
      String mode,
      long enqueued,
      long delivered,
      long retried,
      long failed,
      long dropped,
      int waiting) {}

  /** The detail is the provider's own word on its state. */
  public record Result(
      String provider, String project, boolean healthy, String detail, Capture capture)
      implements ToolResult {
    @Override
    public String render() {
      return "%s is %s for %s: %s\ncapture %s: %d enqueued, %d delivered, %d retried, %d failed, %d dropped, %d waiting"
          .formatted(
              provider,
              healthy ? "healthy" : "NOT healthy",
              project,
              detail,
              capture.mode(),
              capture.enqueued(),
              capture.delivered(),
              capture.retried(),
              capture.failed(),
              capture.dropped(),
              capture.waiting());
    }
  }
}
