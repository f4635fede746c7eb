package dev.fleetbridge.cli.operation;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.nodes.NodeKind;
import dev.fleetbridge.cli.nodes.NodeProcess;
import dev.fleetbridge.cli.nodes.RunningNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Starts and stops the node of a home as a process of its own. */
record Background(Home home) {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final Duration LINK_PATIENCE = Duration.ofSeconds(10);

  /** Above the longest that a gateway can take to drain. */
  private static final Duration STOP_LIMIT = Duration.ofMinutes(15);

  private static final Duration POLL = Duration.ofMillis(25);

  /** Shows what the node says until it is ready, or why it ended. Returns the exit code. */
  int start(List<String> arguments) throws IOException, InterruptedException {
    PrivateFiles.createFolder(home.folder());
    Path output = Files.createTempFile(PrivateFiles.createFolder(home.run()), "start", ".out");
    try {
      Process node = launcher(arguments).redirectError(output.toFile()).start();
      node.getOutputStream().close();
      boolean ready =
          waitFor(
              START_LIMIT,
              node,
              () -> RunningNode.find(home).filter(running -> isOf(node, running)).isPresent());
      Terminal.guide(Files.readString(output));
      if (ready) {
        return report(node);
      }
      if (node.isAlive()) {
        throw new Refusal(
            ErrorCode.TIMED_OUT,
            "It is still starting after " + START_LIMIT.toSeconds() + " s, and goes on.",
            "`fleetbridge logs` shows what it waits for.");
      }
      return Math.max(1, node.exitValue());
    } finally {
      var _ = output.toFile().delete();
    }
  }

  /** Ends the node as Ctrl-C would, and returns once it has gone. */
  void stop(long pid) throws IOException, InterruptedException {
    Optional<ProcessHandle> process = ProcessHandle.of(pid);
    if (process.isEmpty() || !process.get().destroy()) {
      throw new Refusal(
          ErrorCode.PERMISSION_DENIED,
          "Process " + pid + " cannot be stopped from here.",
          "Run this as the user who started it, and in the same container.");
    }
    Instant end = Instant.now().plus(STOP_LIMIT);
    // The locks tell, since a process whose parent never collects it stays in the table.
    while (isStartedAtAll()) {
      if (Instant.now().isAfter(end)) {
        throw new Refusal(
            ErrorCode.TIMED_OUT,
            "Process " + pid + " has not stopped.",
            "`fleetbridge logs` shows why. `kill -9 "
                + pid
                + "` ends it, and nothing stored is lost.");
      }
      Thread.sleep(POLL);
    }
    Terminal.guide("Stopped.");
  }

  /** Empty if nothing runs. */
  Optional<RunningNode> running() throws IOException {
    Optional<RunningNode> node = RunningNode.find(home);
    if (node.isEmpty() && isStartedAtAll()) {
      throw new Refusal(
          ErrorCode.BUSY,
          "The node of " + home.folder() + " is starting or stopping.",
          "Try again in a moment.");
    }
    return node;
  }

  private boolean isStartedAtAll() throws IOException {
    return NodeKind.GATEWAY.isRunning(home)
        || NodeKind.DEVICE.isRunning(home)
        || NodeProcess.find(home).isPresent();
  }

  private int report(Process node) throws IOException, InterruptedException {
    if (NodeKind.of(home) == NodeKind.DEVICE
        && !waitFor(LINK_PATIENCE, node, () -> Files.exists(home.linkMarker()))) {
      if (!node.isAlive()) {
        throw new Refusal(
            ErrorCode.GATEWAY_UNREACHABLE,
            "The gateway turned this device away, and it has stopped.",
            "`fleetbridge logs` says why.");
      }
      Terminal.guide(
          "It has not reached its gateway yet, and keeps trying. `fleetbridge doctor` says why.");
    }
    Terminal.guide(
        "Running in the background. `fleetbridge logs` shows its log, and `fleetbridge stop` ends it.");
    return 0;
  }

  private ProcessBuilder launcher(List<String> arguments) {
    var command = new ArrayList<String>();
    if (!Installation.IS_WINDOWS) {
      // It must outlive this terminal.
      command.add(System.getProperty("os.name").equals("Linux") ? "setsid" : "nohup");
    }
    command.add(Installation.launcher().toString());
    command.addAll(arguments);
    var launcher = new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD);
    launcher.environment().put(RunningNode.STARTED_BY, RunningNode.BACKGROUND);
    return launcher;
  }

  private static boolean isOf(Process started, RunningNode running) {
    return running.pid() == started.pid()
        || started.descendants().anyMatch(child -> child.pid() == running.pid());
  }

  private interface Condition {
    boolean holds() throws IOException;
  }

  private static boolean waitFor(Duration limit, Process node, Condition condition)
      throws IOException, InterruptedException {
    for (Instant end = Instant.now().plus(limit);
        node.isAlive() && Instant.now().isBefore(end);
        Thread.sleep(POLL)) {
      if (condition.holds()) {
        return true;
      }
    }
    return false;
  }
}
