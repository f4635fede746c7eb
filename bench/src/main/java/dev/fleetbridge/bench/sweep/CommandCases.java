package dev.fleetbridge.bench.sweep;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.systems.Lab;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The tools for commands, sessions and processes. */
public record CommandCases(Desk desk) {
  private static final int LINES = 1000;

  public List<Case> all() {
    Check begun = Check.contains("\n1\n2\n3\n");
    int lines = desk.scaled(LINES);
    String input = lines + " lines out";
    String seq = "seq " + lines;
    Check whole = Check.contains("\n" + (lines - 1) + "\n" + lines);
    return List.of(
        Case.of(input, new Call("run_command", whole, "command", seq)),
        Case.of(
            input,
            new Call(
                "run_commands",
                whole.and(Check.contains("2 passed")),
                "commands",
                List.of(seq, "true"))),
        Case.of(input, new Call("start_process", begun, "command", seq, "pty", false)),
        new Case(
            "read_process_output",
            input,
            () ->
                new Call(
                    "read_process_output", begun, "session_id", start(seq, false, 5), "cursor", 0)),
        new Case(
            "interact_with_process",
            input,
            () ->
                new Call(
                    "interact_with_process",
                    Check.contains("got ping"),
                    "session_id",
                    start("read word; echo got $word; " + seq, true, 0),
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
                    start("sleep 60", false, 0))),
        Case.report("list_sessions", "sleep 60"),
        Case.of(
            "",
            new Call(
                "list_processes",
                Check.contains(desk.fleet().gateway().process().pid() + " "),
                "name_filter",
                "java")),
        new Case("kill_process", "", this::kill));
  }

  private String start(String command, boolean pty, int waitSeconds)
      throws IOException, InterruptedException {
    return desk.idFrom(
        new Call(
            "start_process",
            Check.contains("session_id"),
            "command",
            command,
            "pty",
            pty,
            "wait_seconds",
            waitSeconds),
        "session_id");
  }

  private Call kill() throws IOException, InterruptedException {
    Lab lab = desk.fleet().lab();
    Process sleeper = lab.serve(lab.command(Map.of(), List.of("sleep", 600))).process();
    Check ended = _ -> sleeper.onExit().orTimeout(5, TimeUnit.SECONDS).join();
    return desk.approved(new Call("kill_process", ended, "pid", sleeper.pid()));
  }
}
