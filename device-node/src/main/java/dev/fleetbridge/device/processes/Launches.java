package dev.fleetbridge.device.processes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.sandbox.Grants;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.device.sandbox.spawn.SearchPath;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.commands.Argv;
import dev.fleetbridge.policy.commands.CommandPolicy;
import dev.fleetbridge.policy.commands.CommandRisks;
import dev.fleetbridge.policy.commands.Credentials;
import dev.fleetbridge.policy.commands.Shell;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.commands.Launching;
import dev.fleetbridge.protocol.tools.commands.RunCommand;
import dev.fleetbridge.protocol.tools.commands.StartProcess;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a call into a {@link Launch}, or refuses it. It starts nothing. */
final class Launches {
  /** Linux takes 128 KiB in one argument. */
  private static final int MAX_COMMAND_CHARS = 128_000;

  private static final Map<String, String> NO_PAGERS =
      Map.of("PAGER", "cat", "GIT_PAGER", "cat", "PYTHONUNBUFFERED", "1");
  private static final Map<String, String> TERMINAL =
      Map.of("TERM", "xterm", "PYTHON_BASIC_REPL", "1");

  private final CommandPolicy policy;
  private final Roots roots;
  private final Shell shell;
  private final SearchPath path;
  private final Map<String, String> environment;

  Launches(CommandPolicy policy, Roots roots, Map<String, String> nodeEnvironment) {
    this.policy = policy;
    this.roots = roots;
    shell = Shell.of(policy, Installation.IS_WINDOWS);
    path = SearchPath.of(nodeEnvironment);
    environment = Credentials.strip(nodeEnvironment, policy);
  }

  Launch of(RunCommand call, Profile profile) {
    Program.Streams streams = call.pty() ? Program.Streams.TERMINAL : Program.Streams.BATCH;
    return of(call, null, streams, policy.timeoutFor(call.timeoutSeconds()), profile);
  }

  /** Words that no shell reads, whose POSIX spelling is the call's command. */
  Launch of(RunCommand call, List<String> words, Map<String, String> variables, Profile profile) {
    Launch plain =
        of(call, words, Program.Streams.BATCH, policy.timeoutFor(call.timeoutSeconds()), profile);
    return new Launch(
        plain.command(),
        plain.program().with(variables),
        plain.grants(),
        plain.timeoutSeconds(),
        plain.risks(),
        plain.readsCommands());
  }

  Map<String, String> environment() {
    return environment;
  }

  Launch of(StartProcess call, Profile profile) {
    boolean terminal = requireNonNullElse(call.pty(), Shell.opensPrompt(call.command()));
    return of(
        call,
        null,
        terminal ? Program.Streams.TERMINAL : Program.Streams.PIPES,
        policy.lifetimeFor(call.timeoutSeconds()),
        profile);
  }

  /** What a line typed into a shell risks. No approval can widen a sandbox that is running. */
  List<Risk> risksOfInput(Launch launch, String input) {
    var wording =
        new CommandRisks(policy.sandbox(), spelled -> isProtected(launch.program().cwd(), spelled));
    return launch.readsCommands().stream()
        .flatMap(dialect -> wording.of(input, dialect).stream())
        .filter(risk -> !policy.sandbox() || risk.kind() != Risk.Kind.PROTECTED_FILE)
        .flatMap(this::underNetworkPolicy)
        .toList();
  }

  private Launch of(
      Launching call,
      @Nullable List<String> words,
      Program.Streams streams,
      int timeoutSeconds,
      Profile profile) {
    String command = checked(call.command());
    Path cwd;
    try (Folder folder = roots.openFolder(requireNonNullElse(call.cwd(), "."))) {
      cwd = folder.path();
    }
    List<Risk> risks = risksOf(call, cwd, words == null ? shell.dialect() : Shell.Dialect.POSIX);
    var grants =
        new Grants(
            call.network() || policy.network() == CommandPolicy.Network.ALLOW,
            !profile.asksAbout(Risk.Kind.PROTECTED_FILE)
                || risks.stream().anyMatch(risk -> risk.kind() == Risk.Kind.PROTECTED_FILE),
            call instanceof StartProcess,
            roots.reachable());
    Program program =
        new Program(
                words == null ? argv(command, cwd) : argv(words, cwd), cwd, environment, streams)
            .with(NO_PAGERS)
            .with(streams == Program.Streams.TERMINAL ? TERMINAL : Map.of("TERM", "dumb"));
    String first = command.strip().split("\\s", 2)[0];
    return new Launch(
        command, program, grants, timeoutSeconds, risks, Shell.named(first).map(Shell::dialect));
  }

  private List<Risk> risksOf(Launching call, Path cwd, Shell.Dialect dialect) {
    var risks = new LinkedHashSet<Risk>();
    new CommandRisks(policy.sandbox(), spelled -> isProtected(cwd, spelled))
        .of(call.command(), dialect).stream().flatMap(this::underNetworkPolicy).forEach(risks::add);
    if (call.network()) {
      risks.addAll(policy.risksOfNetwork());
    }
    if (call.changeProtected()) {
      risks.add(
          new Risk(
              Risk.Kind.PROTECTED_FILE,
              "The command may change any protected file, such as git hooks and config."));
    }
    return List.copyOf(risks);
  }

  private Stream<Risk> underNetworkPolicy(Risk risk) {
    return risk.kind() == Risk.Kind.NETWORK ? policy.risksOfNetwork().stream() : Stream.of(risk);
  }

  private List<String> argv(List<String> words, Path cwd) {
    String name = words.getFirst();
    Path program =
        policy.mode() == CommandPolicy.Mode.ALLOWLIST
            ? allowed(name, cwd)
            : path.find(name, cwd)
                .orElseThrow(
                    () ->
                        new Refusal(
                            ErrorCode.NOT_FOUND,
                            Names.quote(name) + " is not on this device's PATH.",
                            "Its owner can install it, and restart Fleetbridge."));
    var argv = new ArrayList<>(words);
    argv.set(0, program.toString());
    return argv;
  }

  private List<String> argv(String command, Path cwd) {
    if (policy.mode() == CommandPolicy.Mode.ALLOWLIST) {
      return argv(Argv.parse(command, Installation.IS_WINDOWS), cwd);
    }
    Path program =
        path.find(shell.program(), cwd)
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.INVALID_CONFIG,
                        "The shell " + Names.quote(shell.program()) + " was not found.",
                        "The owner can correct commands.shell in device.yaml."));
    return Stream.concat(Stream.of(program.toString()), shell.argumentsFor(command).stream())
        .toList();
  }

  /**
   * The allowlist's own path to the program that a word leads to, so that a link cannot be swapped
   * afterwards. The names must agree too, as one file such as busybox can be many programs.
   */
  private Path allowed(String word, Path cwd) {
    Path top = requireNonNull(cwd.getRoot());
    return path.find(word, cwd)
        .flatMap(
            named ->
                policy.allowlist().stream()
                    .flatMap(entry -> path.find(entry, top).stream())
                    .filter(
                        listed ->
                            Objects.equals(listed.getFileName(), named.getFileName())
                                && isSameFile(listed, named))
                    .findFirst())
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.COMMAND_DENIED,
                    Names.quote(word) + " is not an installed program on this device's allowlist.",
                    "The allowlist is "
                        + policy.allowlist()
                        + ". Its owner can change commands.allowlist in device.yaml."));
  }

  private static boolean isSameFile(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException gone) {
      return false;
    }
  }

  private static boolean isProtected(Path cwd, String spelled) {
    try {
      Path file = cwd.resolve(spelled).normalize();
      return PathRules.protects(file, Files.isDirectory(file));
    } catch (InvalidPathException notAPath) {
      return false;
    }
  }

  private static String checked(String command) {
    if (command.length() > MAX_COMMAND_CHARS) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "A command has at most " + MAX_COMMAND_CHARS + " characters.",
          "Write it to a file and run that.");
    }
    if (command.isBlank() || command.indexOf('\0') >= 0) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "The command is empty or holds a NUL character.",
          "Correct it and call again.");
    }
    return command;
  }
}
