package dev.fleetbridge.bench.sweep;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.systems.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The repo tools, each on a new git repository in which one file in ten has changed. */
public record RepoCases(Desk desk) {
  private static final int FILES = 50;
  private static final String GIT =
      "git -c user.name=Bench -c user.email=bench@example.test -c gc.auto=0 -c maintenance.auto=false ";

  public List<Case> all() {
    String last = "handler_" + (desk.scaled(FILES) - 1);
    return List.of(
        on("project_profile", "path", "Python " + desk.scaled(FILES)),
        on("repo_map", "path", desk.scaled(FILES) + " files"),
        on("repo_symbols", "path", "def " + last + "(", "name", last),
        on("git", "cwd", "module_0.py", "args", List.of("show", "--stat")),
        on("git_read", "cwd", "module_0.py", "args", List.of("log", "--stat")),
        on("git_status", "cwd", desk.scaled(FILES) / 10 + " modified"),
        on("git_diff", "cwd", "+eval(line)"),
        on("review_diff", "cwd", "P2 eval"),
        on("security_scan", "path", "P2 eval"),
        on("todo_scan", "path", "TODO: tidy"),
        on("run_tests", "cwd", "PASSED test"),
        on("run_build", "cwd", "PASSED build"),
        on("run_lint", "cwd", "PASSED lint"),
        on("quality_gate", "cwd", "3 passed"));
  }

  /** A tool that is given the repository in the argument {@code place}. */
  Case on(String tool, String place, String expected, Object... arguments) {
    return new Case(
        tool,
        desk.scaled(FILES) + " files",
        () ->
            new Call(tool, Check.contains(expected), arguments)
                .with(place, repository().toString()));
  }

  private Path repository() throws IOException, InterruptedException {
    Path folder = desk.fresh();
    int files = desk.scaled(FILES);
    Files.writeString(
        folder.resolve(".fleetbridge.json"),
        "{\"test\": \"wc -l *.py\", \"build\": \"cksum *.py\", \"lint\": \"grep -c def *.py\"}");
    for (int n = 0; n < files; n++) {
      String method = "    def step_%d(self):\n        return " + desk.unique() + "\n\n";
      Files.writeString(
          folder.resolve("module_" + n + ".py"),
          "def handler_%1$d(line):\n    return line\n\nclass Job%1$d:\n".formatted(n)
              + IntStream.range(0, 20).mapToObj(method::formatted).collect(joining()));
    }
    Lab lab = desk.fleet().lab();
    String commit = "git init -q --template= && git add -A && " + GIT + "commit -qm Start";
    lab.run(lab.command(Map.of(), List.of("sh", "-c", commit)).directory(folder.toFile()));
    for (int n = 0; n < files; n += 10) {
      Files.writeString(
          folder.resolve("module_" + n + ".py"),
          "eval(line)  # TODO: tidy\n",
          StandardOpenOption.APPEND);
    }
    return folder;
  }
}
