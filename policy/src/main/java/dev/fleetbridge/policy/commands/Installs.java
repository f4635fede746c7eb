package dev.fleetbridge.policy.commands;

import java.util.Set;

/** Commands that fetch software and may run its set-up code. */
final class Installs {
  private static final Set<String> VERBS =
      Set.of("install", "reinstall", "add", "upgrade", "dist-upgrade", "full-upgrade");
  private static final Set<String> DOWNLOADERS =
      Set.of("curl", "wget", "iwr", "irm", "invoke-webrequest", "invoke-restmethod");

  private Installs() {}

  static boolean isDownloader(String program) {
    return DOWNLOADERS.contains(program);
  }

  static boolean installs(Invocation run) {
    String verb = run.verb();
    // As in python3.12 and pip3.12.
    return switch (run.program().replaceFirst("(?<=3)\\.\\d+$", "")) {
      case "npm", "pnpm", "bun" ->
          VERBS.contains(verb) || Set.of("i", "ci", "update").contains(verb);
      case "yarn" -> VERBS.contains(verb) || run.arguments().isEmpty();
      case "pip",
          "pip3",
          "pipx",
          "poetry",
          "conda",
          "mamba",
          "cargo",
          "gem",
          "bundle",
          "composer",
          "apt",
          "apt-get",
          "dnf",
          "yum",
          "zypper",
          "apk",
          "snap",
          "flatpak",
          "brew",
          "choco",
          "winget",
          "scoop" ->
          VERBS.contains(verb);
      case "python", "python3", "py" -> run.has("-m") && verb.equals("pip") && run.has("install");
      case "uv" ->
          Set.of("add", "sync").contains(verb) || (!verb.equals("run") && run.has("install"));
      case "go" -> verb.equals("install") || verb.equals("get");
      case "dpkg", "rpm" -> run.has("-i", "--install");
      case "pacman" -> run.has("-S", "-Sy", "-Syu", "-U");
      case "install-module", "install-package" -> true;
      case "iex", "invoke-expression" -> isDownloader(run.pipedFrom());
      default -> Shell.named(run.program()).isPresent() && isDownloader(run.pipedFrom());
    };
  }
}
