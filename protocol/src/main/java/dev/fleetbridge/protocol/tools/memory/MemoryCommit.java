package dev.fleetbridge.protocol.tools.memory;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.workflow.Lines;
import java.util.List;

@Tool(
    name = "memory_commit",
    summary =
        "Remember a hand-over made of your summary, the plan and checkpoint, and the git state.",
    scope = Scope.WRITE,
    effect = Effect.ADDS,
    onGateway = true)
public record MemoryCommit(
    @Range(max = 4000) @Default("") String summary,
    @Default("[]") List<String> files,
    @Default("[]") List<String> concepts,
    @Default("[]") List<String> nextSteps,
    @Role(Role.Kind.PATH) @Default(".") String path,
    @Default("true") boolean includeTask,
    @Default("true") boolean includeGit,
    @Default("false") boolean includeReview)
    implements MemoryTool {
  private static final int MAX_OWN_CHARS = 8000;

  public MemoryCommit {
    Lines.check("next_steps", nextSteps);
    String own = summary + Lines.labelled("next", nextSteps);
    MemoryItem.check(includeTask || includeGit || includeReview ? "state" : own, concepts, files);
    if (own.length() > MAX_OWN_CHARS) {
      throw new IllegalArgumentException(
          "summary and next_steps together take at most " + MAX_OWN_CHARS + " characters.");
    }
  }
}
