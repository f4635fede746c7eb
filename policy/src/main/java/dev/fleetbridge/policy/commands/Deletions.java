package dev.fleetbridge.policy.commands;

/** Commands that destroy many files at once. Removing a named file is everyday work. */
final class Deletions {
  private Deletions() {}

  static boolean removesTree(Invocation run) {
    return switch (run.program()) {
      case "rm" -> run.hasFlag('r') || run.hasFlag('R') || run.has("--recursive");
      case "remove-item", "ri", "rd", "rmdir", "del", "erase" ->
          run.hasIgnoringCase("-recurse") || run.hasIgnoringCase("/s");
      default -> false;
    };
  }

  static boolean destroysFiles(Invocation run) {
    return removesTree(run)
        || switch (run.program()) {
          case "rm" ->
              run.operands().stream().anyMatch(path -> path.equals("*") || path.endsWith("/*"))
                  || run.pipedFrom().equals("find");
          case "find" -> run.has("-delete") || (run.has("-exec", "-execdir") && run.has("rm"));
          case "rsync" -> run.arguments().stream().anyMatch(word -> word.startsWith("--delete"));
          case "shred" -> true;
          default -> false;
        };
  }
}
