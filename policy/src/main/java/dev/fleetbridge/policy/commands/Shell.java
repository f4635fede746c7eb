package dev.fleetbridge.policy.commands;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.policy.windows.WindowsLaunchers;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The program that reads a command line in unrestricted mode. */
public record Shell(String program) {
  private static final Set<String> POSIX_SHELLS =
      Set.of("sh", "bash", "dash", "zsh", "ksh", "ash", "fish");
  private static final Set<String> PROMPTS =
      Set.of(
          "python", "python3", "ipython", "node", "deno", "irb", "ghci", "jshell", "lua", "r",
          "sqlite3");

  /** How a shell reads its command line. */
  public enum Dialect {
    POSIX,
    POWERSHELL,
    CMD
  }

  public static Shell of(CommandPolicy policy, boolean windows) {
    return new Shell(requireNonNullElse(policy.shell(), windows ? "powershell.exe" : "/bin/sh"));
  }

  /** The shell that a program is, if it is one. */
  public static Optional<Shell> named(String program) {
    var shell = new Shell(program);
    boolean known =
        shell.dialect() != Dialect.POSIX || POSIX_SHELLS.contains(Invocation.nameOf(program));
    return known ? Optional.of(shell) : Optional.empty();
  }

  /** Whether the line only starts a shell or interpreter, which prompts only on a terminal. */
  public static boolean opensPrompt(String line) {
    String program = line.strip();
    return program.chars().noneMatch(Character::isWhitespace)
        && (named(program).isPresent() || PROMPTS.contains(Invocation.nameOf(program)));
  }

  public Dialect dialect() {
    return switch (Invocation.nameOf(program)) {
      case "powershell", "pwsh" -> Dialect.POWERSHELL;
      case "cmd" -> Dialect.CMD;
      default -> Dialect.POSIX;
    };
  }

  /**
   * A shell that waited for it would take the first Ctrl-C as its own, and report that at the end.
   */
  private static boolean isOneInterpreter(String line) {
    List<Lexer.Token> tokens = Lexer.split(line, Dialect.POSIX);
    return !tokens.isEmpty()
        && tokens.getFirst() instanceof Lexer.Word(String program)
        && !program.contains("=")
        && opensPrompt(program)
        && tokens.stream().allMatch(Lexer.Word.class::isInstance);
  }

  /** The arguments that make this shell run the line and exit. */
  public List<String> argumentsFor(String line) {
    return switch (dialect()) {
      case POSIX -> List.of("-c", isOneInterpreter(line) ? "exec " + line : line);
      case POWERSHELL -> WindowsLaunchers.powerShellArguments(line);
      case CMD -> WindowsLaunchers.cmdArguments(line);
    };
  }
}
