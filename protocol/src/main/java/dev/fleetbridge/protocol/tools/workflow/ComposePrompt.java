package dev.fleetbridge.protocol.tools.workflow;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "compose_prompt",
    summary =
        "Expand a leading /plan, /debug, /review, /safe or /full and @paths into a prompt. With no input, show the user a box to type one.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record ComposePrompt(
    @Range(max = 8000) @Default("") String input,
    @Doc("Where @paths start.") @Role(Role.Kind.PATH) @Default(".") String path,
    @Nullable Mode mode,
    @Doc("More paths to name.") @Role(Role.Kind.PATH) @Range(max = MAX_PATHS) @Default("[]")
        List<String> selectedContext,
    @Doc("Ask for workspace_snapshot first.") @Default("false") boolean includeContextPack)
    implements WorkflowTool {
  public static final int MAX_PATHS = 20;

  /** The slash commands. They are words for a model, and change no policy. */
  public enum Mode {
    PLAN(
        "Plan the work without changing anything.",
        "Plan this and change no file yet. Read the code that it touches, record the steps with task_plan, and name the risks and how the result will be tested."),
    DEBUG(
        "Find a fault's cause, then fix it.",
        "Debug this. Reproduce the fault first, with run_tests if you can, and check memory_search for earlier cases. Find the cause, make the smallest fix, and show that the failure is gone."),
    REVIEW(
        "Review the uncommitted changes.",
        "Review the changes and edit nothing. Use git_diff and review_diff, read the code around each change, and list what is wrong by file and line, worst first."),
    SAFE(
        "Work in small steps, and ask before anything risky.",
        "Work carefully. Prefer reading to running, try each patch with dry_run, and ask me before you delete, install, commit or use the network."),
    FULL(
        "Carry the task through to tested code.",
        "Carry this through: plan, edit, run quality_gate and review_diff, then leave a checkpoint. If a call needs approval, stop and tell me its id.");

    private final String summary;
    private final String instruction;

    Mode(String summary, String instruction) {
      this.summary = summary;
      this.instruction = instruction;
    }

    public String summary() {
      return summary;
    }

    public String instruction() {
      return instruction;
    }
  }

  /** Paths that lead to nothing in the workspace are unresolved. */
  public record Result(
      String prompt, @Nullable Mode mode, List<String> paths, List<String> unresolved)
      implements ToolResult {
    @Override
    public String render() {
      return prompt.isEmpty() ? "Waiting for the user to type a prompt." : prompt;
    }
  }
}
