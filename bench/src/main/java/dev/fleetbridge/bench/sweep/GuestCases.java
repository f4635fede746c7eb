package dev.fleetbridge.bench.sweep;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Sampling;
import dev.fleetbridge.bench.systems.Desktop;
import dev.fleetbridge.bench.systems.Lab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tools that need something of others: a desktop, the client's model, or CodeGraph. */
public record GuestCases(Desk desk) {
  public List<Case> all() {
    int kib = desk.scaled(2);
    return List.of(
        Case.report("list_windows", Desktop.TITLE),
        Case.report("media_inventory", "camera"),
        new Case(
            "summarize_file",
            kib + " KiB",
            () ->
                new Call(
                    "summarize_file",
                    Check.contains(Sampling.ANSWER),
                    "path",
                    desk.texts().file(desk.fresh().resolve("file.txt"), kib * 1024).path())),
        new Case(
            "codegraph_explore",
            "",
            () -> {
              Path project = desk.fresh();
              Files.createDirectory(project.resolve(".codegraph"));
              return new Call(
                  "codegraph_explore",
                  Check.contains("asked to explore"),
                  "path",
                  project,
                  "query",
                  "main");
            }));
  }

  /** The device's environment: an X display, and a stand-in for CodeGraph on its PATH. */
  public static Map<String, String> environment(Lab lab) throws Exception {
    Path programs = lab.folder("root/bin");
    Path standIn =
        Files.writeString(programs.resolve("codegraph"), "#!/bin/sh\necho asked to \"$@\"\n");
    Files.setPosixFilePermissions(standIn, PosixFilePermissions.fromString("rwx------"));
    var variables = new HashMap<>(Desktop.start(lab));
    variables.put("PATH", System.getenv("PATH") + ":" + programs);
    return variables;
  }
}
