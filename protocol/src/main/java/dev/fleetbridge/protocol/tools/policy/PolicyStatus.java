package dev.fleetbridge.protocol.tools.policy;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;

@Tool(
    name = "policy_status",
    summary = "Show what a device allows, what it asks approval for and what it refuses.",
    scope = Scope.READ,
    effect = Effect.READS)
public record PolicyStatus() implements PolicyTool {

  /** The stricter of the gateway's and the device's profile, and what follows from it. */
  public record Result(
      String profile, List<String> needsApproval, List<String> tools, List<String> policy)
      implements ToolResult {
    @Override
    public String render() {
      return "profile %s; needs approval: %s\n%s\ntools: %s"
          .formatted(
              profile,
              needsApproval.isEmpty() ? "nothing" : String.join(", ", needsApproval),
              String.join("\n", policy),
              String.join(", ", tools));
    }
  }
}
