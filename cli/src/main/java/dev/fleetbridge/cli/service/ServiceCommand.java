package dev.fleetbridge.cli.service;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.nodes.NodeKind;
import dev.fleetbridge.cli.nodes.RunningNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Run this machine's gateway or device under systemd, launchd or Task Scheduler.")
public final class ServiceCommand {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  private static final int MARK_DIGITS = 8;

  enum Kind {
    SYSTEMD,
    LAUNCHD,
    WINDOWS
  }

  private final Home home = Home.fromEnvironment();

  @Option(
      names = "--print",
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show what would be written and run, and change nothing.")
  private boolean print;

  @Option(
      names = "--system",
      scope = CommandLine.ScopeType.INHERIT,
      description = "For the whole machine, as the user who owns $FLEETBRIDGE_HOME. It needs root.")
  private boolean system;

  @Option(
      names = "--manager",
      paramLabel = "NAME",
      scope = CommandLine.ScopeType.INHERIT,
      description = "systemd, launchd or windows. Default: this machine's.")
  private Kind kind =
      Installation.IS_WINDOWS
          ? Kind.WINDOWS
          : System.getProperty("os.name").startsWith("Mac") ? Kind.LAUNCHD : Kind.SYSTEMD;

  @Option(
      names = "--tunnel",
      paramLabel = "TUNNEL_ID",
      scope = CommandLine.ScopeType.INHERIT,
      description = "A second service, which runs `fleetbridge tunnel` with stored secrets.")
  private @Nullable String tunnel;

  public ServiceCommand() {}

  @Command(description = "Install the service, and start it. It runs from the config files alone.")
  void install() throws IOException, InterruptedException {
    Supervisor supervisor = supervisor();
    String definition =
        supervisor.definition(
            Service.of(
                home,
                tunnel == null ? NodeKind.of(home).command() : List.of("tunnel", tunnel),
                system));
    if (print) {
      Terminal.data(definition);
      Terminal.guide(
          "This would be written to "
              + supervisor.file()
              + ", and loaded with:\n"
              + shown(supervisor.toStart()));
      return;
    }
    if (tunnel == null && RunningNode.find(home).filter(node -> !node.service()).isPresent()) {
      throw new Refusal(
          ErrorCode.ALREADY_RUNNING,
          "A node is running from " + home.folder() + ", so the service could not start.",
          "Run `fleetbridge stop` first.");
    }
    boolean isNew = Files.notExists(supervisor.file());
    Files.createDirectories(supervisor.file().getParent());
    Files.write(supervisor.file(), supervisor.encode(definition));
    try {
      if (!isNew) {
        stopIfLoaded(supervisor);
      }
      run(supervisor.toStart());
    } catch (IOException | Refusal failure) {
      if (isNew) {
        Files.delete(supervisor.file());
      }
      throw failure;
    }
    Terminal.guide("Installed " + supervisor.file() + ". " + supervisor.whenItRuns());
  }

  @Command(description = "Stop the service, and remove it. Config, keys and history stay.")
  void uninstall() throws IOException, InterruptedException {
    Supervisor supervisor = supervisor();
    if (print) {
      Terminal.data(shown(supervisor.toStop()));
      Terminal.guide("Then " + supervisor.file() + " would be removed.");
    } else if (Files.exists(supervisor.file())) {
      run(supervisor.toStop());
      Files.delete(supervisor.file());
      Terminal.guide("Removed " + supervisor.file() + ".");
    } else {
      Terminal.guide("No service is installed at " + supervisor.file() + ".");
    }
  }

  private Supervisor supervisor() {
    if (system && kind == Kind.WINDOWS) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "On Windows the service belongs to a user.",
          "Leave out --system.");
    }
    String name = "fleetbridge" + markOfHome() + (tunnel == null ? "" : "-tunnel");
    return switch (kind) {
      case SYSTEMD -> new Systemd(name, system);
      case LAUNCHD -> new Launchd(name, system);
      case WINDOWS -> new TaskScheduler(name, home);
    };
  }

  /** A gateway and a device on one machine have a home each, and so need a service each. */
  private String markOfHome() {
    return home.equals(Home.usual())
        ? ""
        : "-" + Sha256.hex(home.folder().toString()).substring(0, MARK_DIGITS);
  }

  private static void stopIfLoaded(Supervisor supervisor) throws IOException, InterruptedException {
    try {
      run(supervisor.toStop());
    } catch (Refusal notLoaded) {
      // The manager has said why, and starting it may still work.
    }
  }

  private static void run(List<List<String>> commands) throws IOException, InterruptedException {
    for (List<String> command : commands) {
      Process process = new ProcessBuilder(command).inheritIO().start();
      if (!process.waitFor(LIMIT) || process.exitValue() != 0) {
        process.destroy();
        throw new Refusal(
            ErrorCode.IO_ERROR,
            "`" + shown(List.of(command)) + "` failed.",
            "With no service manager, as in a container, use `fleetbridge start`. --system needs root.");
      }
    }
  }

  private static String shown(List<List<String>> commands) {
    return commands.stream()
        .map(command -> command.stream().map(Installation::quoted).collect(joining(" ")))
        .collect(joining("\n"));
  }
}
