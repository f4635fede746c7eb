package dev.fleetbridge.device.processes;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.processes.output.Transcript;
import dev.fleetbridge.device.sandbox.Sandbox;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.commands.CommandPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.commands.RunCommand;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs commands for other toolsets, under the policy and in the sessions of run_command. */
public final class CommandRunner {
  /** How long a command that timed out may take to end. */
  private static final Duration END_LIMIT = Duration.ofMinutes(1);

  private final CommandPolicy policy;
  private final Launches launches;
  private final Sandbox sandbox;
  private final Consumer<Sessions.Open> sessions;

  /**
   * A command that has ended.
   *
   * @param output both streams in the order written, as far as its session keeps them
   */
  public record Finished(RunCommand.Result summary, String output) implements ToolResult {
    @Override
    public String render() {
      return summary.render();
    }
  }

  CommandRunner(
      CommandPolicy policy, Launches launches, Sandbox sandbox, Consumer<Sessions.Open> sessions) {
    this.policy = policy;
    this.launches = launches;
    this.sandbox = sandbox;
    this.sessions = sessions;
  }

  public CommandPolicy policy() {
    return policy;
  }

  public Sandbox sandbox() {
    return sandbox;
  }

  /** The node's environment without its credentials. */
  public Map<String, String> environment() {
    return launches.environment();
  }

  public boolean isOn() {
    return policy.mode() != CommandPolicy.Mode.DISABLED;
  }

  /** Judges a command line, or refuses it. */
  public Judged judge(RunCommand call, Profile profile) throws IOException {
    refuseIfOff();
    return new Judged(launches.of(call, profile));
  }

  /** The same for words that no shell reads. The call's command is their POSIX spelling. */
  public Judged judge(
      RunCommand call, List<String> words, Map<String, String> variables, Profile profile)
      throws IOException {
    refuseIfOff();
    return new Judged(launches.of(call, words, variables, profile));
  }

  private void refuseIfOff() {
    if (!isOn()) {
      throw new Refusal(
          ErrorCode.COMMAND_DENIED,
          "This needs commands, which are off on this device.",
          "Its owner can start it with --commands, or set commands.mode in device.yaml.");
    }
  }

  /** A command that may run once {@link Job#require} has passed its risks. */
  public final class Judged {
    private final Launch launch;

    private Judged(Launch launch) throws IOException {
      this.launch = launch;
      // The owner is not asked to approve what would then be refused.
      if (!risks().isEmpty()) {
        launch.checkIn(sandbox);
      }
    }

    public List<Risk> risks() {
      return launch.risks();
    }

    /** Blocks until it has ended, which may be long after the job's caller stopped waiting. */
    public Finished run(Job job) {
      job.require(risks());
      Job step = job.step();
      if (step.isCancelled()) {
        throw new Refusal(
            ErrorCode.CANCELLED,
            "The call was cancelled before a command started.",
            "Check what ran before you repeat it.");
      }
      Wait wait = Wait.upTo(END_LIMIT.plusSeconds(launch.timeoutSeconds()));
      sessions.accept(new Sessions.Open(step, launch, wait, CommandRunner::finished));
      return (Finished) step.await();
    }
  }

  private static Finished finished(Execution execution) {
    RunCommand.Result summary = execution.summarize();
    var output = new StringBuilder();
    for (long cursor = 0; cursor < summary.nextCursor(); ) {
      Transcript.Page page = execution.transcript().page(cursor, true);
      output.append(page.text());
      cursor = Math.max(page.nextCursor(), cursor + 1);
    }
    return new Finished(summary, output.toString());
  }
}
