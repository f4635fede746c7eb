package dev.fleetbridge.protocol.tools.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "explain_risk",
    summary = "Say whether a call would be allowed, need approval or be blocked. Runs nothing.",
    scope = Scope.READ,
    effect = Effect.READS)
public record ExplainRisk(
    @Doc("The tool you would call.") @Default("run_command") @Role(Role.Kind.NAME) String tool,
    @Doc("Its arguments.") @Nullable ObjectNode arguments,
    @Doc("A command line: short for run_command with that command.") @Role(Role.Kind.COMMAND)
        @Nullable String action)
    implements PolicyTool {

  /** The arguments of the call in question. */
  public ObjectNode callArguments() {
    ObjectNode all = arguments == null ? Json.object() : arguments.deepCopy();
    return action == null ? all : all.put("command", action);
  }

  /** What would happen. */
  public enum Decision {
    ALLOWED,
    NEEDS_APPROVAL,
    BLOCKED
  }

  /** The decision, the kinds of risk behind it, and why. */
  public record Result(Decision decision, List<String> risks, String reason) implements ToolResult {
    public static Result allowed(List<String> risks) {
      return new Result(Decision.ALLOWED, risks, "It would run without asking.");
    }

    @Override
    public String render() {
      return decision + (risks.isEmpty() ? "" : " " + risks) + "\n" + reason;
    }
  }
}
