package dev.fleetbridge.bench.sweep;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The tools that report on the fleet and its policy, and an upstream server's. */
public record FleetCases(Desk desk) {
  public List<Case> all() {
    String root = desk.fleet().root().toString();
    return List.of(
        Case.report("list_devices", root),
        Case.report("get_system_info", root),
        Case.report("policy_status", "profile balanced"),
        Case.report("runtime_metrics", "policy_status"),
        Case.of(
            "",
            new Call(
                "explain_risk", Check.contains("NEEDS_APPROVAL"), "action", "git push --force")),
        new Case(
            "request_approval",
            "",
            () ->
                new Call(
                    "request_approval",
                    Check.contains("fleetbridge approve"),
                    "reason",
                    "To publish",
                    "action",
                    Map.of(
                        "tool",
                        "run_command",
                        "arguments",
                        Map.of("command", "git push --force origin v" + desk.unique())))),
        new Case(
            "get_call_result",
            "",
            () -> {
              Path made = desk.fresh().resolve("made");
              desk.call(new Call("create_directory", Check.exists(made, true), "path", made));
              String id = desk.fleet().idOfLastCall("create_directory");
              return new Call("get_call_result", Check.contains(made.toString()), "call_id", id);
            }),
        new Case(
            "up__echo",
            desk.scaled(1) + " KiB",
            () -> {
              String text = desk.texts().ofSize(desk.scaled(1024));
              return new Call("up__echo", Check.contains(text.strip()), "message", text);
            }));
  }
}
