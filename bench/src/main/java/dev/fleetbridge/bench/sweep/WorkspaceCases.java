package dev.fleetbridge.bench.sweep;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.systems.Fleet;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The workspace, workflow and memory tools, with the desk's folder as the workspace. */
public final class WorkspaceCases {
  private static final int MEMORIES = 1000;
  private static final int IMPORTED = 100;
  private static final int STEPS = 10;
  private static final int TEXT_BYTES = 300;
  private static final String BINDING = "workspace_binding";

  private final Desk desk;
  private final String id;
  private final Call select;
  private final String binding;

  public WorkspaceCases(Desk desk) throws IOException, InterruptedException {
    this.desk = desk;
    id = String.valueOf(desk.base().getFileName());
    desk.fleet()
        .fleet()
        .run(List.of("workspace", "add", id, desk.base(), "--device", Fleet.REMOTE));
    select = new Call("workspace_select", Check.contains("fbw_"), "id", id);
    binding = desk.idFrom(select, BINDING);
    desk.call(importing(desk.scaled(MEMORIES)).with(BINDING, binding));
  }

  public List<Case> all() {
    Stream<Case> unbound =
        Stream.of(
            Case.of("", select),
            Case.report("workspace_list", id),
            new Case(
                "workspace_clear",
                "",
                () ->
                    new Call(
                        "workspace_clear",
                        Check.contains("no longer"),
                        BINDING,
                        desk.idFrom(select, BINDING))));
    Stream<Case> bound =
        Stream.of(workspace(), workflow(), memory())
            .flatMap(List::stream)
            .map(
                each ->
                    new Case(
                        each.tool(),
                        each.input(),
                        () -> each.next().call().with(BINDING, binding)));
    return Stream.concat(unbound, bound).toList();
  }

  private List<Case> workspace() {
    var repos = new RepoCases(desk);
    return List.of(
        Case.report("workspace_current", id),
        Case.report("workspace_info", desk.base().toString()),
        repos.on("workspace_doctor", "path", "ok git"),
        repos.on("workspace_snapshot", "path", " modified"),
        repos.on("session_report", "path", "P2 eval"));
  }

  private List<Case> workflow() {
    int steps = desk.scaled(STEPS);
    String ofSteps = steps + " steps";
    return List.of(
        new Case(
            "task_plan",
            ofSteps,
            () ->
                new Call(
                    "task_plan",
                    Check.contains("0 of " + steps),
                    "goal",
                    "Ship",
                    "steps",
                    IntStream.range(0, steps).mapToObj(_ -> "Step " + desk.unique()).toList())),
        Case.of(
            ofSteps, new Call("task_state", Check.contains("1 of " + steps), "set_step_done", 0)),
        withText("decision_log", "Saved decision", "why", "decision", "Keep it"),
        withText("save_note", "Saved note", "body", "title", "A note"),
        Case.of(
            desk.scaled(TEXT_BYTES) + " bytes each",
            new Call("list_notes", Check.contains("A note"))),
        withText("checkpoint", "Checkpoint of", "summary"),
        Case.of(ofSteps, new Call("resume", Check.contains("Decided: Keep it"))),
        withText("compose_prompt", "let ", "input"));
  }

  private List<Case> memory() {
    String input = desk.scaled(MEMORIES) + " memories";
    return List.of(
        Case.of(input, new Call("memory_status", Check.contains("healthy"))),
        new Case("memory_search", input, () -> recall("memory_search")),
        new Case("memory_context", input, () -> recall("memory_context")),
        new Case("memory_remember", input, () -> remember(fact())),
        new Case(
            "memory_commit",
            input,
            () -> new Call("memory_commit", Check.contains("memory_id"), "summary", fact())),
        new Case(
            "memory_forget",
            input,
            () -> {
              String item = desk.idFrom(remember(fact()).with(BINDING, binding), "memory_id");
              return desk.approved(
                  new Call(
                      "memory_forget",
                      Check.contains("1 item"),
                      "memory_id",
                      item,
                      BINDING,
                      binding));
            }),
        Case.of(input, new Call("memory_export", Check.contains("schema_version"))),
        new Case(
            "memory_import",
            desk.scaled(IMPORTED) + " items",
            () -> importing(desk.scaled(IMPORTED))));
  }

  private Case withText(String tool, String expected, String argument, Object... others) {
    int bytes = desk.scaled(TEXT_BYTES);
    return new Case(
        tool,
        bytes + " bytes",
        () ->
            new Call(tool, Check.contains(expected), others)
                .with(argument, desk.texts().ofSize(bytes)));
  }

  private Call recall(String tool) throws IOException, InterruptedException {
    String fact = fact();
    desk.call(remember(fact).with(BINDING, binding));
    return new Call(tool, Check.contains(fact), "query", fact);
  }

  private static Call remember(String fact) {
    return new Call("memory_remember", Check.contains("memory_id"), "content", fact);
  }

  private Call importing(int count) {
    return new Call(
        "memory_import",
        Check.contains("Imported " + count),
        "memories",
        Stream.generate(() -> Map.of("content", fact())).limit(count).toList());
  }

  private String fact() {
    return "The service part" + desk.unique() + "x needs its cache cleared after a deploy";
  }
}
