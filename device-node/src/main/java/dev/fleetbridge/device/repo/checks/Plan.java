package dev.fleetbridge.device.repo.checks;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.processes.CommandRunner;
import dev.fleetbridge.device.repo.sources.Lanes;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.commands.RunCommand;
import dev.fleetbridge.protocol.tools.repo.CheckReport;
import dev.fleetbridge.protocol.tools.repo.CheckReport.Step;
import dev.fleetbridge.protocol.tools.repo.Checking;
import dev.fleetbridge.protocol.tools.repo.QualityGate;
import dev.fleetbridge.protocol.tools.repo.RunCommands;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Commands that are all judged before any of them starts. */
public final class Plan {
  private static final int STEP_OVERHEAD_CHARS = 700;
  private static final int PASSED_CHARS = 1500;
  private static final int FAILED_CHARS = 12_000;

  private final CommandRunner runner;
  private final Profile profile;
  private final Checking call;
  private final Path cwd;
  private final List<Planned> steps = new ArrayList<>();

  /** Without a command, it is skipped. */
  private record Planned(
      String name,
      @Nullable String command,
      CommandRunner.@Nullable Judged judged,
      List<String> notes) {}

  Plan(CommandRunner runner, Profile profile, Checking call, Path cwd) {
    this.runner = runner;
    this.profile = profile;
    this.call = call;
    this.cwd = cwd;
  }

  void add(String name, String command, String... notes) throws IOException {
    var run =
        new RunCommand(
            command, cwd.toString(), call.timeoutSeconds(), false, call.network(), false);
    steps.add(new Planned(name, command, runner.judge(run, profile), List.of(notes)));
  }

  void skip(String name, String why) {
    steps.add(new Planned(name, null, null, List.of(why)));
  }

  public List<Risk> risks() {
    return steps.stream()
        .flatMap(step -> Stream.ofNullable(step.judged()))
        .flatMap(judged -> judged.risks().stream())
        .distinct()
        .toList();
  }

  public CheckReport run(Job job) {
    job.require(risks());
    int lanes = call instanceof RunCommands many && many.parallel() ? many.maxConcurrency() : 1;
    boolean stops =
        (call instanceof RunCommands many && many.stopOnFailure())
            || (call instanceof QualityGate gate && gate.stopOnFailure());
    var done = new Step[steps.size()];
    var failed = new AtomicBoolean();
    Lanes.each(
        IntStream.range(0, done.length).boxed().toList(),
        lanes,
        job,
        i -> {
          Planned step = steps.get(i);
          done[i] =
              stops && failed.get()
                  ? Step.skipped(step.name(), step.command(), List.of("an earlier step failed"))
                  : run(step, job);
          failed.compareAndSet(false, done[i].status().isFailure());
        });
    return CheckReport.of(cwd.toString(), List.of(done));
  }

  private Step run(Planned step, Job job) {
    CommandRunner.Judged judged = step.judged();
    if (judged == null) {
      return Step.skipped(step.name(), null, step.notes());
    }
    try {
      return report(step, judged.run(job));
    } catch (Refusal refusal) {
      if (steps.size() == 1) {
        throw refusal;
      }
      // Other steps may have run, and the caller must still hear of them.
      return new Step(
          step.name(),
          step.command(),
          CheckReport.Status.FAILED,
          null,
          0,
          step.notes(),
          List.of(refusal.problem().render()),
          "",
          null);
    }
  }

  private Step report(Planned step, CommandRunner.Finished finished) {
    RunCommand.Result run = finished.summary();
    CheckReport.Status status =
        run.timedOut()
            ? CheckReport.Status.TIMED_OUT
            : Objects.equals(run.exitCode(), 0)
                ? CheckReport.Status.PASSED
                : CheckReport.Status.FAILED;
    int share = Limits.REPLY_CHARS / steps.size() - STEP_OVERHEAD_CHARS;
    int room =
        call instanceof RunCommands
            ? share
            : Math.min(share, status.isFailure() ? FAILED_CHARS : PASSED_CHARS);
    String output = finished.output().stripTrailing();
    List<String> failures = status.isFailure() ? FailureLines.in(output, room * 2 / 3) : List.of();
    String end = endOf(output, room - failures.stream().mapToInt(String::length).sum());
    return new Step(
        step.name(),
        step.command(),
        status,
        run.timedOut() ? null : run.exitCode(),
        run.elapsedMs(),
        Stream.concat(step.notes().stream(), run.notes().stream()).toList(),
        failures,
        end,
        end.length() < output.length() ? run.sessionId() : null);
  }

  /** Whole lines, unless the last alone is too long. */
  private static String endOf(String output, int chars) {
    if (output.length() <= chars) {
      return output;
    }
    int from = output.offsetByCodePoints(output.length() - chars + 1, -1);
    return output.substring(Math.max(from, output.indexOf('\n', from) + 1));
  }
}
