package dev.fleetbridge.device.repo.git;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.processes.CommandRunner;
import dev.fleetbridge.device.repo.sources.Sources;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.commands.Argv;
import dev.fleetbridge.policy.git.GitEscapes;
import dev.fleetbridge.policy.git.GitRead;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.commands.RunCommand;
import dev.fleetbridge.protocol.tools.repo.Git;
import dev.fleetbridge.protocol.tools.repo.NoRepository;
import dev.fleetbridge.protocol.tools.repo.ReadGit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The git tool: a guarded read if its arguments only read, and else a command without a shell. */
public record GitTool(Sources sources, CommandRunner runner) {
  /** Nobody is there to answer, so a merge keeps its message and a missing password fails. */
  private static final Map<String, String> UNATTENDED =
      Map.of("GIT_EDITOR", "true", "GIT_TERMINAL_PROMPT", "0");

  public List<Risk> risksOf(Git call, Profile profile) throws IOException {
    return readOf(call.args()).isPresent() ? List.of() : judge(call, profile).risks();
  }

  public ToolResult run(Git call, Job job) throws IOException {
    job.require(List.of());
    Optional<GitRead> read = readOf(call.args());
    if (read.isPresent()) {
      return read(read.get(), call.cwd(), call.timeoutSeconds(), job);
    }
    RunCommand.Result run = judge(call, job.profile()).run(job).summary();
    return new Git.Result(
        run.cwd(),
        requireNonNullElse(run.exitCode(), -1),
        run.timedOut(),
        run.stdout(),
        run.stderr(),
        run.droppedBytes() > 0,
        run.notes());
  }

  public ToolResult run(ReadGit call, Job job) throws IOException {
    return read(onlyRead(call), call.cwd(), null, job);
  }

  /** Refuses arguments that might change something. */
  public static GitRead onlyRead(ReadGit call) {
    return readOf(call.args())
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.COMMAND_DENIED,
                    "With these arguments git "
                        + Names.quote(call.args().getFirst())
                        + " might change something, and git_read only reads.",
                    "Use the git tool, which needs commands."));
  }

  private static Optional<GitRead> readOf(List<String> args) {
    GitEscapes.refuse(args);
    return GitRead.of(args);
  }

  private ToolResult read(GitRead read, String folder, @Nullable Integer timeoutSeconds, Job job)
      throws IOException {
    Path cwd = sources.folder(folder);
    Repository repository = Repository.around(sources, cwd).orElse(null);
    if (repository == null) {
      return new NoRepository(cwd.toString());
    }
    var git = new GitProcess(runner, repository, cwd, job, timeoutSeconds);
    GuardedRead result = GuardedRead.of(git, read, runner.policy().maxOutputBytes());
    GitProcess.Output output = result.output();
    List<String> notes =
        result.hidden() == 0
            ? List.of()
            : List.of(Wording.count(result.hidden(), "file") + " on the deny list left out");
    return new Git.Result(
        cwd.toString(),
        output.exitCode(),
        output.timedOut(),
        output.text(),
        output.errors(),
        output.cut(),
        notes);
  }

  private CommandRunner.Judged judge(Git call, Profile profile) throws IOException {
    List<String> words = Stream.concat(Stream.of("git"), call.args().stream()).toList();
    return runner.judge(
        new RunCommand(
            Argv.line(words),
            call.cwd(),
            call.timeoutSeconds(),
            false,
            call.network(),
            call.changeProtected()),
        words,
        UNATTENDED,
        profile);
  }
}
