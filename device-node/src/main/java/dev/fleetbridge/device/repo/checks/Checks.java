package dev.fleetbridge.device.repo.checks;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.processes.CommandRunner;
import dev.fleetbridge.device.repo.git.WorkTree;
import dev.fleetbridge.device.repo.project.Check;
import dev.fleetbridge.device.repo.project.Narrowed;
import dev.fleetbridge.device.repo.project.Overrides;
import dev.fleetbridge.device.repo.project.Project;
import dev.fleetbridge.device.repo.sources.Sources;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.commands.Argv;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.tools.commands.RunCommand;
import dev.fleetbridge.protocol.tools.repo.Checking;
import dev.fleetbridge.protocol.tools.repo.CodegraphExplore;
import dev.fleetbridge.protocol.tools.repo.QualityGate;
import dev.fleetbridge.protocol.tools.repo.RunBuild;
import dev.fleetbridge.protocol.tools.repo.RunCommands;
import dev.fleetbridge.protocol.tools.repo.RunLint;
import dev.fleetbridge.protocol.tools.repo.RunTests;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Works out what the tools that run a project's commands would run.
 *
 * @param job null when only the risks are wanted
 */
public record Checks(Sources sources, CommandRunner runner, Profile profile, @Nullable Job job) {
  public Plan plan(Checking call) throws IOException {
    return switch (call) {
      case RunCommands commands -> plan(commands);
      case RunTests tests -> plan(tests);
      case RunBuild build -> plan(build, Check.BUILD, build.command());
      case RunLint lint -> plan(lint, Check.LINT, lint.command());
      case QualityGate gate -> plan(gate);
    };
  }

  private Plan plan(RunCommands call) throws IOException {
    var plan = new Plan(runner, profile, call, sources.folder(call.cwd()));
    for (int i = 0; i < call.commands().size(); i++) {
      plan.add("#" + (i + 1), call.commands().get(i));
    }
    return plan;
  }

  /** A caller's own command runs in its cwd, and a detected one in the project's folder. */
  private Plan plan(Checking call, Check check, @Nullable String command) throws IOException {
    if (command != null) {
      var plan = new Plan(runner, profile, call, sources.folder(call.cwd()));
      plan.add(Names.of(check), command);
      return plan;
    }
    Project project = Project.around(sources, call.cwd());
    var plan = new Plan(runner, profile, call, project.path());
    add(plan, project, check);
    return plan;
  }

  private Plan plan(RunTests call) throws IOException {
    if (!call.changedOnly()) {
      return plan(call, Check.TEST, call.command());
    }
    Project project = Project.around(sources, call.cwd());
    var plan = new Plan(runner, profile, call, project.path());
    addChangedTests(plan, project, call.base(), call.command());
    return plan;
  }

  private Plan plan(QualityGate call) throws IOException {
    Project project = Project.around(sources, call.cwd());
    var plan = new Plan(runner, profile, call, project.path());
    if (call.lint()) {
      add(plan, project, Check.LINT);
    }
    if (call.build()) {
      add(plan, project, Check.BUILD);
    }
    if (call.test() && call.changedOnly()) {
      addChangedTests(plan, project, null, null);
    } else if (call.test()) {
      add(plan, project, Check.TEST);
    }
    return plan;
  }

  /** Empty if the project has no index. The query is one argument, and never an option. */
  public Optional<CommandRunner.Judged> judge(CodegraphExplore call) throws IOException {
    Optional<Path> indexed = Project.codegraphAround(sources, sources.folder(call.path()));
    if (indexed.isEmpty()) {
      return Optional.empty();
    }
    List<String> words =
        List.of(
            "codegraph",
            "explore",
            call.query().startsWith("-") ? " " + call.query() : call.query());
    return Optional.of(
        runner.judge(
            new RunCommand(
                Argv.line(words),
                indexed.get().toString(),
                call.timeoutSeconds(),
                false,
                false,
                false),
            words,
            Map.of(),
            profile));
  }

  private static void add(Plan plan, Project project, Check check, String... notes)
      throws IOException {
    String name = Names.of(check);
    Optional<String> command = project.command(check);
    if (command.isPresent()) {
      plan.add(name, command.get(), notes);
    } else {
      plan.skip(
          name,
          "no "
              + name
              + " command is known for "
              + project.path()
              + ": give one, or set it in "
              + Overrides.FILE);
    }
  }

  private void addChangedTests(
      Plan plan, Project project, @Nullable String base, @Nullable String template)
      throws IOException {
    Optional<WorkTree> tree = WorkTree.of(sources, runner, job, project.path().toString(), null);
    String name = Names.of(Check.TEST);
    switch (tree.isPresent()
        ? project.narrow(tree.get(), base, template)
        : new Narrowed.All("there is no git repository")) {
      case Narrowed.None _ ->
          plan.skip(name, "changed_only: nothing that a test depends on has changed");
      case Narrowed.Some(String command, String note) ->
          plan.add(name, command, "changed_only: " + note);
      case Narrowed.All(String reason) -> {
        String note = "changed_only: all tests, because " + reason;
        if (template == null) {
          add(plan, project, Check.TEST, note);
        } else {
          plan.add(name, template.replace(RunTests.FILES, "").strip(), note);
        }
      }
    }
  }
}
