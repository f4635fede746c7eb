package dev.fleetbridge.device.processes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.commands.Credentials;
import dev.fleetbridge.policy.windows.WindowsLaunchers;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.commands.KillProcess;
import dev.fleetbridge.protocol.tools.commands.ListProcesses;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import oshi.SystemInfo;
import oshi.software.os.OSProcess;

/** The machine's processes, whoever started them. It never reads an environment. */
final class HostProcesses {
  private static final int MAX_CMDLINE_CHARS = 300;
  private static final Duration EXIT_WAIT = Duration.ofSeconds(3);
  private static final Duration LEAST_PAUSE = Duration.ofNanos(200_000);

  private HostProcesses() {}

  static ListProcesses.Result list(ListProcesses call) {
    String filter = requireNonNullElse(call.nameFilter(), "").toLowerCase(Locale.ROOT);
    // OSHI starts `getent` each time that it is asked for a user.
    var users = new HashMap<String, String>();
    // The filter sees only the masked text, or it could be used to guess a secret.
    List<ListProcesses.Row> matched =
        new SystemInfo()
            .getOperatingSystem().getProcesses().stream()
                .map(
                    process ->
                        rowOf(
                            process,
                            users.computeIfAbsent(process.getUserID(), _ -> process.getUser())))
                .filter(
                    row ->
                        (row.name() + " " + row.cmdline())
                            .toLowerCase(Locale.ROOT)
                            .contains(filter))
                .sorted(Comparator.comparingLong(ListProcesses.Row::rssBytes).reversed())
                .toList();
    int shown = 0;
    for (int chars = 0;
        shown < Math.min(call.limit(), matched.size())
            && chars < Limits.REPLY_CHARS - 2 * MAX_CMDLINE_CHARS;
        shown++) {
      chars += matched.get(shown).render().length() + 1;
    }
    return new ListProcesses.Result(
        matched.subList(0, shown), matched.size(), shown < matched.size());
  }

  /** The process, unless ending it would take the node or the system down. */
  static ProcessHandle target(int pid) {
    ProcessHandle process =
        ProcessHandle.of(pid)
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.NOT_FOUND,
                        "There is no process " + pid + ".",
                        "list_processes shows those that run."));
    // On Linux, a signal to one of its threads would end the whole process.
    boolean isNode =
        lineOf(ProcessHandle.current())
            .anyMatch(
                member ->
                    member.pid() == pid
                        || Files.exists(Path.of("/proc/" + member.pid() + "/task/" + pid)));
    if (isNode
        || pid == 1
        || (Installation.IS_WINDOWS && WindowsLaunchers.isVital(nameOf(process)))) {
      throw new Refusal(
          ErrorCode.POLICY_DENIED,
          "Process " + pid + " is Fleetbridge itself, or one that it or the system needs.",
          "Its owner can end it by hand.");
    }
    return process;
  }

  /** A process and its ancestors. */
  static Stream<ProcessHandle> lineOf(ProcessHandle process) {
    return Stream.concat(
        Stream.of(process), process.parent().stream().flatMap(HostProcesses::lineOf));
  }

  static List<Risk> risksOfEnding(ProcessHandle process) {
    return List.of(
        new Risk(
            Risk.Kind.KILL_PROCESS,
            "It ends process " + process.pid() + ", " + Names.quote(nameOf(process)) + "."));
  }

  static KillProcess.Result end(ProcessHandle process, boolean force) {
    String name = nameOf(process);
    if (!(force ? process.destroyForcibly() : process.destroy())) {
      throw new Refusal(
          ErrorCode.PERMISSION_DENIED,
          "The device's OS user may not end process " + process.pid() + ".",
          "Its owner can end it by hand.");
    }
    return new KillProcess.Result(
        (int) process.pid(), name, force ? "SIGKILL" : "SIGTERM", awaitExit(process));
  }

  /** Unless the process is a child of this one, onExit first looks again after 300 ms. */
  private static boolean awaitExit(ProcessHandle process) {
    long start = System.nanoTime();
    while (process.isAlive() && !isZombie(process)) {
      long waited = System.nanoTime() - start;
      if (waited > EXIT_WAIT.toNanos() || Thread.currentThread().isInterrupted()) {
        return false;
      }
      LockSupport.parkNanos(Math.max(LEAST_PAUSE.toNanos(), waited / 4));
    }
    return true;
  }

  /** It has ended, and the JDK counts it as alive until its parent collects it. */
  private static boolean isZombie(ProcessHandle process) {
    try {
      String status = Files.readString(Path.of("/proc/" + process.pid(), "status"), ISO_8859_1);
      return status.contains("\nState:\tZ") && status.contains("\nThreads:\t1\n");
    } catch (IOException goneOrNotLinux) {
      return false;
    }
  }

  private static String nameOf(ProcessHandle process) {
    return process
        .info()
        .command()
        .map(command -> String.valueOf(Path.of(command).getFileName()))
        .orElse("unknown");
  }

  private static ListProcesses.Row rowOf(OSProcess process, String user) {
    String cmdline = printable(Credentials.mask(process.getArguments()));
    return new ListProcesses.Row(
        process.getProcessID(),
        process.getParentProcessID(),
        printable(process.getName()),
        user,
        Names.of(process.getState()),
        process.getResidentMemory(),
        Instant.ofEpochMilli(process.getStartTime()),
        Wording.cut(cmdline, MAX_CMDLINE_CHARS));
  }

  private static String printable(String text) {
    return text.replaceAll("\\p{Cntrl}", " ");
  }
}
