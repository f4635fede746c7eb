package dev.fleetbridge.protocol.tools.memory;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.NeedsApproval;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "memory_forget",
    summary = "Delete memories by id, or else all of one session's. The owner must approve it.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS,
    onGateway = true)
public record MemoryForget(
    @Role(Role.Kind.NAME) @Nullable String memoryId,
    @Role(Role.Kind.NAME) @Nullable String sessionId,
    @Role(Role.Kind.NAME) @Range(max = 500) @Default("[]") List<String> observationIds,
    @Role(Role.Kind.PATH) @Default(".") String path)
    implements MemoryTool, NeedsApproval {
  public MemoryForget {
    List<String> given =
        Stream.of(
                Stream.ofNullable(memoryId), Stream.ofNullable(sessionId), observationIds.stream())
            .flatMap(ids -> ids)
            .toList();
    if (given.isEmpty() || !given.stream().allMatch(MemoryItem.ID.asMatchPredicate())) {
      throw new IllegalArgumentException(
          "Give memory_id, observation_ids or session_id, as memory_search or memory_export shows them.");
    }
  }

  /** The items named. If there are none, the whole session is meant. */
  public List<String> ids() {
    return Stream.concat(Stream.ofNullable(memoryId), observationIds.stream()).distinct().toList();
  }

  @Override
  public String risk() {
    return "permanent_delete";
  }

  @Override
  public String why() {
    return "It deletes "
        + (ids().isEmpty()
            ? "every memory of one session"
            : Wording.count(ids().size(), "item") + " of memory")
        + " for good, for every clone of the project.";
  }

  /** How many went. */
  public record Result(String project, int forgotten) implements ToolResult {
    @Override
    public String render() {
      return "Forgot " + Wording.count(forgotten, "item") + " of " + project + ".";
    }
  }
}
