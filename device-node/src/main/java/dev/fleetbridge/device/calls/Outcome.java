package dev.fleetbridge.device.calls;

import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.Replies;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;

/** How a job ended. */
sealed interface Outcome {
  record Done(ToolResult result) implements Outcome {}

  record Failed(Problem problem, List<String> risks, String diff) implements Outcome {
    Failed(Problem problem, List<String> risks) {
      this(problem, risks, "");
    }
  }

  default Reply toReply(Call call) {
    return switch (this) {
      case Done(ToolResult result) ->
          Replies.of(
              call.getId(),
              call.getOneOfMany() ? result.comparable() : result,
              call.getStructured());
      case Failed(Problem problem, List<String> risks, String diff) ->
          Reply.newBuilder()
              .setId(call.getId())
              .setFailure(problem.toFailure().toBuilder().addAllRisks(risks).setDiff(diff))
              .build();
    };
  }
}
