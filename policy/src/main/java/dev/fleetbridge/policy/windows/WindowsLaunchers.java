package dev.fleetbridge.policy.windows;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** How programs are found, started and spared on Windows. */
public final class WindowsLaunchers {
  private static final List<String> EXTENSIONS = List.of(".exe", ".com");
  private static final List<String> SCRIPTS = List.of(".bat", ".cmd", ".ps1", ".vbs");
  private static final Set<String> VITAL_PROCESSES =
      Set.of(
          "system",
          "registry",
          "smss",
          "csrss",
          "wininit",
          "winlogon",
          "services",
          "lsass",
          "svchost",
          "dwm");

  /** Without these, PowerShell writes in the console's code page and reports progress as XML. */
  private static final String PLAIN_OUTPUT =
      "$ProgressPreference='SilentlyContinue';[Console]::OutputEncoding=[Text.UTF8Encoding]::new();";

  private WindowsLaunchers() {}

  /**
   * The file names that a program may have. Windows hands a batch file's arguments to cmd, which
   * would give an allowlisted program a shell, so a script has none.
   */
  public static List<String> fileNamesOf(String program) {
    String lower = program.toLowerCase(Locale.ROOT);
    if (SCRIPTS.stream().anyMatch(lower::endsWith) || WindowsPaths.objection(program).isPresent()) {
      return List.of();
    }
    return EXTENSIONS.stream().anyMatch(lower::endsWith)
        ? List.of(program)
        : EXTENSIONS.stream().map(program::concat).toList();
  }

  /** The line travels encoded, so no quoting on the way can change it. */
  public static List<String> powerShellArguments(String line) {
    String encoded = Base64.getEncoder().encodeToString((PLAIN_OUTPUT + line).getBytes(UTF_16LE));
    return List.of("-NoLogo", "-NoProfile", "-OutputFormat", "Text", "-EncodedCommand", encoded);
  }

  /** /d skips AutoRun commands, and /s makes cmd remove exactly the outer pair of quotes. */
  public static List<String> cmdArguments(String line) {
    if (line.strip().lines().count() > 1) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "cmd would run only the first line of this command.",
          "Join the lines with &&.");
    }
    return List.of("/d", "/s", "/c", '"' + line.strip() + '"');
  }

  /** Whether ending this process would take Windows down. */
  public static boolean isVital(String processName) {
    return VITAL_PROCESSES.contains(
        processName.toLowerCase(Locale.ROOT).replaceFirst("\\.exe$", ""));
  }
}
