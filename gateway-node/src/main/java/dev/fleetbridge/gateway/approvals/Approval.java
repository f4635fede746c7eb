package dev.fleetbridge.gateway.approvals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Visible;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One request to the owner, for one call or a batch. */
public record Approval(
    String id,
    String caller,
    String reason,
    State state,
    Instant createdAt,
    Instant expiresAt,
    List<Shown> actions) {

  /** Where it stands. */
  public enum State {
    PENDING,
    /** Each of its calls may run once. */
    ONCE,
    /** Its calls may run any number of times until it expires. */
    STANDING,
    DENIED
  }

  /**
   * A call as the owner sees it: where, what, and why it is risky.
   *
   * @param diff of the files that it replaces, as the device found them when it asked
   */
  public record Shown(
      String device,
      String tool,
      ObjectNode arguments,
      List<String> risks,
      String why,
      @Nullable String diff) {}

  /** Nothing is cut short and nothing can hide, since the owner agrees to exactly this. */
  public String render() {
    var text = new StringJoiner("\n");
    text.add(
        "%s  asked by %s, expires %s"
            .formatted(id, caller, expiresAt.truncatedTo(ChronoUnit.SECONDS)));
    if (!reason.isEmpty()) {
      text.add("  the caller says: " + Visible.escape(reason));
    }
    for (Shown action : actions) {
      text.add("  %s on %s".formatted(action.tool(), action.device()));
      for (var argument : action.arguments().properties()) {
        JsonNode value = argument.getValue();
        text.add(
            "    "
                + argument.getKey()
                + ": "
                + Visible.escape(value.isTextual() ? value.textValue() : value.toString()));
      }
      if (action.diff() != null) {
        text.add("    against what was there when it asked:");
        action.diff().lines().forEach(line -> text.add("    | " + Visible.escape(line)));
      }
      text.add(
          "    risk: " + Visible.escape(String.join(", ", action.risks()) + ". " + action.why()));
    }
    return text.toString();
  }
}
