package dev.fleetbridge.policy.commands;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Commands that wipe a disk or a home folder, or stop the machine. */
final class Catastrophes {
  private static final Set<String> POWER =
      Set.of("shutdown", "reboot", "halt", "poweroff", "stop-computer", "restart-computer");
  private static final Set<String> WINDOWS_DISK_TOOLS =
      Set.of("diskpart", "format-volume", "clear-disk", "initialize-disk");
  private static final Set<String> DISK_WRITERS =
      Set.of(
          "mke2fs",
          "mkswap",
          "fdisk",
          "sfdisk",
          "cfdisk",
          "gdisk",
          "sgdisk",
          "parted",
          "wipefs",
          "blkdiscard",
          "shred",
          "tee");

  private static final Pattern DISK =
      Pattern.compile(
          "/dev/(?!null|zero|full|u?random|std|tty|pts/|fd/|shm/|tcp/|udp/|console).+|(?i)\\\\\\\\\\.\\\\PhysicalDrive.*");
  private static final Pattern VITAL_FOLDER =
      Pattern.compile(
          "(/|~|\\$HOME|\\$\\{HOME}|/(bin|boot|dev|etc|home|lib|lib64|opt|root|sbin|usr|var|Users|System)"
              + "|/(home|Users)/[^/]+"
              + "|(?i:[a-z]:(\\\\(windows|users))?))[/\\\\]*+[.*]?");
  private static final Pattern FORK_BOMB =
      Pattern.compile(
          "(?<![\\w:])([\\w:]{1,40}+)\\s*+\\(\\)\\s*+\\{\\s*+\\1\\s*+\\|\\s*+\\1\\s*+&");

  private Catastrophes() {}

  static boolean isForkBomb(String line) {
    return FORK_BOMB.matcher(line).find();
  }

  /** What the invocation would do, if that is a catastrophe. */
  static Optional<String> of(Invocation run) {
    if (stopsMachine(run)) {
      return Optional.of("shuts down or restarts the machine");
    }
    if (writesDisk(run)) {
      return Optional.of("formats, partitions or overwrites a disk");
    }
    return ruinsVitalFolder(run)
        ? Optional.of("wipes or ruins a system or home folder")
        : Optional.empty();
  }

  private static boolean stopsMachine(Invocation run) {
    return switch (run.program()) {
      case "systemctl" -> POWER.contains(run.verb());
      case "init", "telinit" -> run.has("0", "6");
      default -> POWER.contains(run.program()) && !run.has("--help");
    };
  }

  private static boolean writesDisk(Invocation run) {
    String program = run.program();
    if (run.outputs().stream().anyMatch(DISK.asMatchPredicate())) {
      return true;
    }
    if (program.startsWith("mkfs") || DISK_WRITERS.contains(program)) {
      return run.operands().stream().anyMatch(DISK.asMatchPredicate())
          && !run.has("-l", "--list", "print");
    }
    return switch (program) {
      case "dd" ->
          run.arguments().stream()
              .anyMatch(
                  word -> word.startsWith("of=") && DISK.matcher(word.substring(3)).matches());
      case "format" -> run.verb().matches("[a-zA-Z]:");
      case "diskutil" -> run.verb().matches("(?i)(erase|partition|zero).*");
      default -> WINDOWS_DISK_TOOLS.contains(program);
    };
  }

  private static boolean ruinsVitalFolder(Invocation run) {
    boolean sweeps =
        switch (run.program()) {
          case "chmod", "chown" -> run.hasFlag('R') || run.has("--recursive");
          case "find" -> run.has("-delete") && run.arguments().size() == 2;
          default -> Deletions.removesTree(run);
        };
    return sweeps && run.operands().stream().anyMatch(VITAL_FOLDER.asMatchPredicate());
  }
}
