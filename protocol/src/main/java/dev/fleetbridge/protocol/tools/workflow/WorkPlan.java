package dev.fleetbridge.protocol.tools.workflow;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;

/** A workspace's one active plan. */
public record WorkPlan(String goal, Status status, List<Step> steps, Instant updatedAt)
    implements ToolResult {
  /** Where the work stands. */
  public enum Status {
    IN_PROGRESS,
    BLOCKED,
    DONE,
    ABANDONED
  }

  /** One step. */
  public record Step(String text, boolean done) {}

  @Override
  public String render() {
    var text = new StringJoiner("\n");
    text.add(
        "Plan %s, %d of %d done: %s"
            .formatted(
                Names.of(status), steps.stream().filter(Step::done).count(), steps.size(), goal));
    for (int i = 0; i < steps.size(); i++) {
      text.add(i + (steps.get(i).done() ? " [x] " : " [ ] ") + steps.get(i).text());
    }
    return text.toString();
  }
}
