package dev.fleetbridge.policy;

import dev.fleetbridge.protocol.Wildcards;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import java.util.List;
import java.util.Set;

/** The {@code tools} section: which tools a device offers at all, its own and its servers'. */
public record ToolFilter(
    @Doc("If not empty, only these tools are offered. A * stands for any text, as in \"db__*\".")
        @Default("[]")
        List<String> allowed,
    @Doc("These tools are never offered.") @Default("[]") List<String> denied) {
  /** Slow calls and approvals of the allowed tools depend on these. */
  private static final Set<String> IMPLIED = Set.of("get_call_result", "explain_risk");

  public boolean admits(String tool) {
    return (allowed.isEmpty() || IMPLIED.contains(tool) || names(allowed, tool))
        && !names(denied, tool);
  }

  public static boolean names(List<String> patterns, String tool) {
    return patterns.stream()
        .anyMatch(pattern -> Wildcards.match(List.of(pattern.split("\\*", -1)), tool));
  }
}
