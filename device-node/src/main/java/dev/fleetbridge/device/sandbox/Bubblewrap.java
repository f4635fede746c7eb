package dev.fleetbridge.device.sandbox;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.broker.Notes;
import dev.fleetbridge.device.sandbox.broker.Rules;
import dev.fleetbridge.device.sandbox.broker.Supervision;
import dev.fleetbridge.device.sandbox.broker.SyscallFilter;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import dev.fleetbridge.device.sandbox.spawn.PosixSpawn;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.device.sandbox.spawn.SearchPath;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a command in namespaces of its own, where only its layout is mounted. */
final class Bubblewrap implements Backend {
  /** Each mount makes bubblewrap read the whole mount table again, and it takes 9,000 arguments. */
  private static final int MAX_GUARDED = 1500;

  private static final Pattern FIRST_PROCESS = Pattern.compile("\"child-pid\": (\\d+)");
  private static final long TEARDOWN_SECONDS = 10;
  private static final int POLLIN = 1;
  private static final byte[] BROKERED = SyscallFilter.aroundNamespaces();
  private static final byte[] WATCHED = SyscallFilter.aroundReusedNamespaces();

  private static final Path SHARED_MEMORY = Path.of("/proc/sysvipc");
  private static final Path NETWORK_SETTINGS = Path.of("/proc/sys/net");

  /** Servers read these, and they tell nothing of the host's network. */
  private static final Set<Path> PLAIN_LIMITS =
      Set.of(
          NETWORK_SETTINGS.resolve("core/somaxconn"),
          NETWORK_SETTINGS.resolve("ipv4/ip_local_port_range"));

  private final Path executable;
  private final SearchPath path;
  private final Map<Path, Path> deviceCopies;
  private final Roots roots;

  Bubblewrap(Path executable, SearchPath path, Map<Path, Path> deviceCopies, Roots roots) {
    this.roots = roots;
    this.deviceCopies = deviceCopies;
    this.executable = executable;
    this.path = path;
  }

  @Override
  public String name() {
    return "bubblewrap";
  }

  @Override
  public void check(Layout layout) {
    int guarded = layout.hidden().size() + layout.readOnly().size();
    if (guarded > MAX_GUARDED) {
      throw Backend.unavailable(
          "the roots hold more than " + MAX_GUARDED + " hidden or protected files and folders.",
          "The owner can share smaller folders, or hide a whole subfolder with filesystem.deny.");
    }
  }

  @Override
  public Confined start(Program program, Layout layout) throws IOException {
    var notes = new Notes();
    var supervision = Supervision.ofBubblewrap(rulesOf(layout), notes, true);
    return new Confined(start(program, layout, List.of(), BROKERED, supervision), layout, notes);
  }

  /** A sandbox whose first process is this program, and whose broker looks out for traces. */
  ReusedSandbox startForReuse(Program first, Layout layout) throws IOException {
    var supervision = Supervision.ofBubblewrap(rulesOf(layout), new Notes(), false);
    // In a session of its own, no signal from inside reaches bubblewrap.
    List<String> options = List.of("--as-pid-1", "--new-session");
    return new ReusedSandbox(
        start(first, layout, options, WATCHED, supervision), supervision, layout);
  }

  /**
   * The mounts bind the broker too, but parts of /proc show the namespaces of whoever opens them.
   */
  private Rules rulesOf(Layout layout) {
    return new LayoutRules(
        layout,
        roots,
        (file, _) ->
            !file.startsWith(SHARED_MEMORY)
                && (layout.network()
                    || !file.startsWith(NETWORK_SETTINGS)
                    || PLAIN_LIMITS.contains(file)));
  }

  private Child start(
      Program program,
      Layout layout,
      List<String> options,
      byte[] outerFilter,
      Supervision supervision)
      throws IOException {
    try (var spawn = new PosixSpawn()) {
      var words =
          new ArrayList<>(
              List.of(
                  executable.toString(),
                  "--unshare-all",
                  "--die-with-parent",
                  "--cap-drop",
                  "ALL"));
      words.addAll(options);
      if (layout.network()) {
        words.add("--share-net");
      }
      words.addAll(Mounts.argumentsFor(layout, spawn));
      deviceCopies.forEach(
          (real, copy) -> words.addAll(List.of("--dev-bind", copy.toString(), real.toString())));
      spawn.useAsEmptyInput(deviceCopies.getOrDefault(DeviceFiles.NULL, DeviceFiles.NULL));
      // With the host's network come its abstract sockets.
      byte[] filter = SyscallFilter.insideNamespaces(layout.unixSockets() && !layout.network());
      words.addAll(
          List.of(
              "--seccomp",
              spawn.handOver(Descriptor.holding(filter)),
              "--chdir",
              program.cwd().toString()));
      List<String> terminalOwner = terminalOwner(program);
      Descriptor.Pipe status = Descriptor.pipe();
      words.addAll(List.of("--json-status-fd", spawn.handOver(status.writing()), "--"));
      words.addAll(terminalOwner);
      try {
        Program confined = CommandHome.movedTo(Mounts.HOME, Mounts.TEMP, program).behind(words);
        return spawn.startMonitor(
            confined,
            call -> supervision.spawn(call, outerFilter, () -> true),
            (_, exitCode) -> settle(status.reading(), exitCode, supervision));
      } catch (IOException | RuntimeException failure) {
        status.reading().close();
        throw failure;
      }
    }
  }

  /**
   * The terminal must belong to the command. If bubblewrap got its Ctrl-C, the session would end.
   */
  private List<String> terminalOwner(Program program) {
    if (program.streams() != Program.Streams.TERMINAL) {
      return List.of();
    }
    Path setsid =
        path.find("setsid", program.cwd())
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.UNSUPPORTED,
                        "A terminal in the sandbox needs the setsid program.",
                        "Call with pty=false, or have the owner install util-linux."));
    return List.of(setsid.toString(), "-c");
  }

  private static void settle(Descriptor status, int exitCode, Supervision supervision)
      throws IOException {
    supervision.release();
    String report;
    try (InputStream lines = status.asInput()) {
      report = new String(lines.readAllBytes(), US_ASCII);
    }
    Matcher first = FIRST_PROCESS.matcher(report);
    if (first.find()) {
      awaitTeardown(Long.parseLong(first.group(1)));
    }
    supervision.finish();
    // A bubblewrap that gets past the broker unnoticed thus fails its trial.
    if (report.contains("\"exit-code\"")
        ? exitCode == 0 && !supervision.hasBegun()
        : exitCode == 1) {
      throw new Refusal(
          ErrorCode.SANDBOX_UNAVAILABLE,
          "The sandbox could not start the command, so nothing ran.",
          "Try again if files were being moved. A program outside the roots needs its folder in commands.readable.");
    }
  }

  /** The first process of a PID namespace ends only after all the others have. */
  private static void awaitTeardown(long first) {
    try (Descriptor process = Descriptor.of(Syscall.PIDFD_OPEN.call(first, 0), "pidfd_open");
        Arena arena = Arena.ofConfined()) {
      long watched = arena.allocateFrom(JAVA_INT, process.number(), POLLIN).address();
      long limit = arena.allocateFrom(JAVA_LONG, TEARDOWN_SECONDS, 0).address();
      long result;
      do {
        result = Syscall.PPOLL.call(watched, 1, limit, 0);
      } while (result == -Errno.EINTR);
    } catch (IOException alreadyGone) {
      // Which is what this waits for.
    }
  }
}
