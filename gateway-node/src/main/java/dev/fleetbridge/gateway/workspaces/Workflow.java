package dev.fleetbridge.gateway.workspaces;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.workflow.Checkpoint;
import dev.fleetbridge.protocol.tools.workflow.DecisionLog;
import dev.fleetbridge.protocol.tools.workflow.Lines;
import dev.fleetbridge.protocol.tools.workflow.ListNotes;
import dev.fleetbridge.protocol.tools.workflow.Note;
import dev.fleetbridge.protocol.tools.workflow.Resume;
import dev.fleetbridge.protocol.tools.workflow.SaveNote;
import dev.fleetbridge.protocol.tools.workflow.TaskPlan;
import dev.fleetbridge.protocol.tools.workflow.TaskState;
import dev.fleetbridge.protocol.tools.workflow.WorkPlan;
import dev.fleetbridge.protocol.tools.workflow.WorkflowTool;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One workspace's plan, notes, decisions and checkpoint. Every method blocks. */
record Workflow(Entries entries, InstantSource clock) {
  private static final String PLAN = "plan";
  private static final String CHECKPOINT = "checkpoint";
  private static final int DECISIONS_RESUMED = 10;

  ToolResult answer(WorkflowTool.Keeping call) {
    return switch (call) {
      case TaskPlan(String goal, List<String> steps) ->
          entries.replace(
              PLAN,
              WorkPlan.class,
              _ ->
                  new WorkPlan(
                      goal, WorkPlan.Status.IN_PROGRESS, open(steps).toList(), clock.instant()));
      case TaskState change when change.onlyShows() ->
          entries.latest(PLAN, WorkPlan.class).orElseThrow(Workflow::noPlan);
      case TaskState change ->
          entries.replace(
              PLAN, WorkPlan.class, plan -> changed(plan.orElseThrow(Workflow::noPlan), change));
      case DecisionLog(String decision, String why) -> add(Note.Kind.DECISION, decision, why);
      case SaveNote(String title, String body) -> add(Note.Kind.NOTE, title, body);
      case ListNotes page -> list(page);
      case Checkpoint(String summary, List<String> next, List<String> files) ->
          entries.replace(
              CHECKPOINT,
              Checkpoint.Result.class,
              _ -> new Checkpoint.Result(clock.instant(), summary, next, files));
      case Resume() -> resume();
    };
  }

  Resume.Result resume() {
    return new Resume.Result(
        entries.latest(CHECKPOINT, Checkpoint.Result.class).orElse(null),
        entries.latest(PLAN, WorkPlan.class).orElse(null),
        entries.newest(Note.Kind.DECISION, DECISIONS_RESUMED, 0));
  }

  private Note.Added add(Note.Kind kind, String title, String body) {
    return new Note.Added(kind, entries.append(kind, new Note(title, body, clock.instant())));
  }

  private ListNotes.Result list(ListNotes page) {
    var notes = new ArrayList<Note>();
    int chars = 0;
    for (Note note : entries.newest(page.kind(), page.limit(), page.offset())) {
      chars += note.render().length();
      if (chars > Limits.REPLY_CHARS) {
        break;
      }
      notes.add(note);
    }
    long total = entries.count(page.kind());
    int next = page.offset() + notes.size();
    return new ListNotes.Result(page.kind(), notes, total, next < total ? next : null);
  }

  private WorkPlan changed(WorkPlan plan, TaskState change) {
    var steps = new ArrayList<>(plan.steps());
    open(change.addSteps()).forEach(steps::add);
    if (!Lines.fit(steps.stream().map(WorkPlan.Step::text).toList())) {
      throw new Refusal(
          ErrorCode.TOO_LARGE, "A plan " + Lines.LIMIT, "Start a new one with task_plan.");
    }
    Integer done = change.setStepDone();
    if (done != null) {
      if (done >= steps.size()) {
        throw new Refusal(
            ErrorCode.INVALID_ARGUMENT,
            "The plan has no step " + done + ".",
            "Its steps are 0 to " + (steps.size() - 1) + ".");
      }
      steps.set(done, new WorkPlan.Step(steps.get(done).text(), true));
    }
    return new WorkPlan(
        plan.goal(), requireNonNullElse(change.status(), plan.status()), steps, clock.instant());
  }

  private static Stream<WorkPlan.Step> open(List<String> steps) {
    return steps.stream().map(text -> new WorkPlan.Step(text, false));
  }

  private static Refusal noPlan() {
    return new Refusal(
        ErrorCode.NOT_FOUND, "This workspace has no plan yet.", "Make one with task_plan.");
  }
}
