package dev.fleetbridge.device.processes;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.sandbox.Sandbox;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.commands.CommandPolicy;
import dev.fleetbridge.policy.commands.Shell;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.commands.CommandTool;
import dev.fleetbridge.protocol.tools.commands.ForceTerminate;
import dev.fleetbridge.protocol.tools.commands.InteractWithProcess;
import dev.fleetbridge.protocol.tools.commands.KillProcess;
import dev.fleetbridge.protocol.tools.commands.ListProcesses;
import dev.fleetbridge.protocol.tools.commands.ListSessions;
import dev.fleetbridge.protocol.tools.commands.ReadProcessOutput;
import dev.fleetbridge.protocol.tools.commands.RunCommand;
import dev.fleetbridge.protocol.tools.commands.StartProcess;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.pekko.Done;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.javadsl.ActorContext;

/** The commands toolset. It judges each call on a pool, then hands it to {@link Sessions}. */
public final class ProcessWorkers implements Capability<CommandTool> {
  private static final int JUDGING_THREADS = 4;
  private static final int QUEUED_CALLS = 512;
  private static final Duration USUAL_WAIT = Duration.ofSeconds(1);
  private static final long ASK_LIMIT_SECONDS = 10;

  private final DevicePolicy policy;
  private final Launches launches;
  private final Sandbox sandbox;
  private final ExecutorService judging = Pools.bounded("commands", JUDGING_THREADS, QUEUED_CALLS);
  private final ActorRef<Sessions.Command> sessions;

  public static ProcessWorkers start(
      ActorContext<Void> guardian, DeviceSettings settings, Roots roots, Inventory inventory) {
    return new ProcessWorkers(guardian, settings, roots, inventory, System.getenv());
  }

  /** With another environment than the node's. */
  public ProcessWorkers(
      ActorContext<Void> guardian,
      DeviceSettings settings,
      Roots roots,
      Inventory inventory,
      Map<String, String> environment) {
    policy = settings.policy();
    launches = new Launches(policy.commands(), roots, environment);
    sandbox = new Sandbox(settings, roots, inventory, environment);
    // A few threads for each running command, and Sessions caps those.
    ExecutorService threads = Executors.newCachedThreadPool(Pools.daemons("session"));
    sessions = guardian.spawn(Sessions.create(settings, sandbox, threads), "sessions");
    // Before any actor stops, because the last look at what a command left needs the inventory.
    CoordinatedShutdown.get(guardian.getSystem())
        .addTask(
            CoordinatedShutdown.PhaseServiceStop(),
            "commands",
            () -> CompletableFuture.supplyAsync(this::stop, threads));
    var _ = guardian.getSystem().getWhenTerminated().thenRun(threads::shutdown);
  }

  /** What other toolsets run their commands with. Ask for each call, as the policy may change. */
  public CommandRunner runner() {
    return new CommandRunner(policy.commands(), launches, sandbox, sessions::tell);
  }

  @Override
  public Class<CommandTool> tools() {
    return CommandTool.class;
  }

  @Override
  public boolean offers(Class<? extends CommandTool> tool) {
    if (tool == ListProcesses.class) {
      return policy.processes().offersList(policy.commands());
    }
    return tool == KillProcess.class
        ? policy.processes().allowKill()
        : policy.commands().mode() != CommandPolicy.Mode.DISABLED;
  }

  @Override
  public void submit(CommandTool call, Job job) {
    judging.execute(
        () -> {
          try {
            var _ =
                job.within(
                    () -> {
                      dispatch(call, job);
                      return job;
                    });
          } catch (Throwable failure) {
            job.fail(failure);
          }
        });
  }

  @Override
  public List<Risk> risksOf(CommandTool call, String caller) throws IOException {
    return switch (call) {
      case RunCommand run -> risksOf(launches.of(run, policy.profile()));
      case StartProcess start -> risksOf(launches.of(start, policy.profile()));
      case InteractWithProcess input ->
          risksOf(input, entries().stream().filter(entry -> entry.caller().equals(caller)));
      case KillProcess kill -> HostProcesses.risksOfEnding(HostProcesses.target(kill.pid()));
      case ReadProcessOutput _, ForceTerminate _, ListSessions _, ListProcesses _ -> List.of();
    };
  }

  @Override
  public List<String> describe() {
    CommandPolicy commands = policy.commands();
    String network = " Network: " + Names.of(commands.network()) + ".";
    return switch (commands.mode()) {
      case DISABLED -> List.of("Commands are off.");
      case ALLOWLIST ->
          List.of(
              "Commands run without a shell, and only these: "
                  + commands.allowlist()
                  + "."
                  + network,
              sandbox.describe());
      case UNRESTRICTED ->
          List.of(
              "Commands run in "
                  + Shell.of(commands, Installation.IS_WINDOWS).program()
                  + "."
                  + network,
              sandbox.describe());
    };
  }

  private void dispatch(CommandTool call, Job job) throws IOException {
    switch (call) {
      case RunCommand run ->
          open(
              job,
              launches.of(run, job.profile()),
              Wait.upTo(job.timeLeft()),
              Execution::summarize);
      case StartProcess start ->
          open(
              job,
              launches.of(start, job.profile()),
              Wait.of(start, USUAL_WAIT, job),
              execution -> execution.read(null));
      case ReadProcessOutput read ->
          forward(
              job,
              read.sessionId(),
              new Session.Read(job, Wait.of(read, Duration.ZERO, job), read.cursor()));
      case InteractWithProcess input -> {
        job.require(risksOf(input, ownedBy(job)));
        forward(
            job,
            input.sessionId(),
            new Session.Type(
                job, Wait.of(input, USUAL_WAIT, job), input.input(), input.appendNewline()));
      }
      case ForceTerminate(String id) -> forward(job, id, new Session.Terminate(job));
      case ListSessions _ ->
          job.answer(
              new ListSessions.Result(
                  ownedBy(job)
                      .filter(Sessions.Entry::listed)
                      .map(entry -> entry.execution().status())
                      .toList()));
      case ListProcesses list -> job.answer(HostProcesses.list(list));
      case KillProcess kill -> job.answerWith(() -> kill(kill, job));
    }
  }

  private void open(Job job, Launch launch, Wait wait, Function<Execution, ToolResult> reply)
      throws IOException {
    // The owner is not asked to approve what would then be refused.
    job.require(launch.risks().isEmpty() ? List.of() : risksOf(launch));
    if (job.isCancelled()) {
      throw new Refusal(
          ErrorCode.CANCELLED,
          "The call was cancelled before the command started.",
          "Call again if it is still wanted.");
    }
    sessions.tell(new Sessions.Open(job, launch, wait, reply));
  }

  private List<Risk> risksOf(Launch launch) throws IOException {
    launch.checkIn(sandbox);
    return launch.risks();
  }

  private List<Risk> risksOf(InteractWithProcess call, Stream<Sessions.Entry> among) {
    Keyboard.checkSize(call.input());
    Execution session =
        among
            .map(Sessions.Entry::execution)
            .filter(execution -> execution.id().equals(call.sessionId()))
            .findFirst()
            .orElseThrow(() -> new Refusal(Sessions.notFound(call.sessionId())));
    return launches.risksOfInput(session.launch(), call.input());
  }

  private KillProcess.Result kill(KillProcess call, Job job) {
    ProcessHandle process = HostProcesses.target(call.pid());
    Set<Long> others =
        entries().stream()
            .filter(entry -> entry.running() && !entry.caller().equals(job.caller()))
            .map(entry -> entry.execution().status().pid())
            .collect(Collectors.toSet());
    if (HostProcesses.lineOf(process).anyMatch(member -> others.contains(member.pid()))) {
      throw new Refusal(
          ErrorCode.FORBIDDEN,
          "Process " + call.pid() + " belongs to another token's session.",
          "Only that token can end it.");
    }
    job.require(HostProcesses.risksOfEnding(process));
    return HostProcesses.end(process, call.force());
  }

  private void forward(Job job, String id, Session.Command message) {
    sessions.tell(new Sessions.Forward(job, id, message));
  }

  private Stream<Sessions.Entry> ownedBy(Job job) {
    return entries().stream().filter(entry -> job.owns(entry.caller()));
  }

  private List<Sessions.Entry> entries() {
    var reply = new CompletableFuture<List<Sessions.Entry>>();
    sessions.tell(new Sessions.Describe(reply));
    return reply.orTimeout(ASK_LIMIT_SECONDS, TimeUnit.SECONDS).join();
  }

  private Done stop() {
    judging.shutdownNow();
    try {
      sandbox.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Done.done();
  }
}
