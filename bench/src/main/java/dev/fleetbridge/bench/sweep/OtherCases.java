package dev.fleetbridge.bench.sweep;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Caller;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.inputs.Texts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The command tools, and the tools whose input has no size. */
public record OtherCases(Caller helper, Path root, String name) {
  public List<Case> all() {
    var cases = new ArrayList<>(commands(10));
    cases.addAll(commands(100_000));
    cases.addAll(sessions());
    cases.addAll(reports());
    return cases;
  }

  private List<Case> commands(int lines) {
    String input = lines + " lines out";
    String seq = "seq " + lines;
    Check whole = Check.contains("\n" + (lines - 1) + "\n" + lines);
    Check begun = Check.contains("\n1\n2\n3\n");
    return List.of(
        Case.of(input, new Call("run_command", whole, "command", seq)),
        Case.of(input, new Call("start_process", begun, "command", seq, "pty", false)),
        new Case(
            "read_process_output",
            input,
            () ->
                new Call("read_process_output", begun, "session_id", start(seq, 5), "cursor", 0)));
  }

  private List<Case> sessions() {
    return List.of(
        new Case(
            "interact_with_process",
            "",
            () ->
                new Call(
                    "interact_with_process",
                    Check.contains("got ping"),
                    "session_id",
                    start("read word; echo got $word", 0),
                    "input",
                    "ping",
                    "wait_for",
                    "got")),
        new Case(
            "force_terminate",
            "",
            () ->
                new Call(
                    "force_terminate",
                    Check.contains(", exit "),
                    "session_id",
                    start("sleep 60", 0))));
  }

  private String start(String command, int waitSeconds) throws IOException, InterruptedException {
    var call =
        new Call(
            "start_process",
            Check.contains("session_id"),
            "command",
            command,
            "pty",
            false,
            "wait_seconds",
            waitSeconds);
    return Case.idIn(helper.call(call), "session_id");
  }

  /** These come last, and report on what the other cases did. */
  private List<Case> reports() {
    Supplier<Call> folders =
        Texts.numbered(
            n -> {
              Path made = root.resolve(name + "-made-" + n);
              return new Call("create_directory", Check.exists(made, true), "path", made);
            });
    return List.of(
        new Case("create_directory", "", folders::get),
        report("list_changes", "create_directory"),
        report("list_deleted", "doomed-"),
        report("list_searches", "needle"),
        report("list_sessions", "sleep 60"),
        report("list_devices", root.toString()),
        report("get_system_info", root.toString()),
        report("policy_status", "profile balanced"),
        report("runtime_metrics", "read_file"),
        Case.of(
            "",
            new Call(
                "explain_risk", Check.contains("NEEDS_APPROVAL"), "action", "git push --force")));
  }

  private static Case report(String tool, String expected) {
    return Case.of("", new Call(tool, Check.contains(expected)));
  }
}
