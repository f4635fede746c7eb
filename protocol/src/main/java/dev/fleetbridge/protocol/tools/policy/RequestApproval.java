package dev.fleetbridge.protocol.tools.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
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
import org.jspecify.annotations.Nullable;

@Tool(
    name = "request_approval",
    summary =
        "Ask the owner ahead of time to approve one call, or a batch. Once approved, make exactly those calls.",
    scope = Scope.READ,
    effect = Effect.ADDS,
    onGateway = true)
public record RequestApproval(
    @Doc("Why, for the owner.") @Range(min = 1, max = 1000) String reason,
    @Doc("One call.") @Nullable Action action,
    @Doc("Several calls, approved together.") @Default("[]") @Range(max = 20) List<Action> actions)
    implements PolicyTool {

  public RequestApproval {
    if ((action == null) == actions.isEmpty()) {
      throw new IllegalArgumentException("Give either 'action' or 'actions'.");
    }
  }

  public List<Action> all() {
    return action == null ? actions : List.of(action);
  }

  /** A call exactly as it will be made. */
  public record Action(
      @Role(Role.Kind.NAME) String tool,
      @Doc("Its arguments, `device` included.") ObjectNode arguments) {}

  /** The request that now waits for the owner. It has no id if no call needed approval. */
  public record Result(@Nullable String id, int actions, @Nullable Instant expiresAt)
      implements ToolResult {
    @Override
    public String render() {
      return id == null
          ? "No approval is needed. Make the calls."
          : "Approval %s covers %d call(s) and expires at %s.\nAsk the owner to run `fleetbridge approve %s`, then make the calls."
              .formatted(id, actions, expiresAt, id);
    }
  }
}
