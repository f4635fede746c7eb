package dev.fleetbridge.policy.git;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Refuses arguments that would take git to another repository, config, file or program. */
public final class GitEscapes {
  private static final List<String> OPTIONS =
      List.of(
          "--git-dir",
          "--work-tree",
          "--separate-git-dir",
          "--output",
          "--no-index",
          "--ext-diff",
          "--exec",
          "--exec-path",
          "--upload-pack",
          "--receive-pack",
          "--config",
          "--config-env",
          "--template");

  /** Git takes any unambiguous start of an option's name. */
  private static final int SHORTEST_OPTION = "--ex".length();

  private static final Map<String, String> LETTERS = Map.of("clone", "cu", "rebase", "x");

  /** For others, such as rebase, -m has no value. */
  private static final Set<String> TAKE_MESSAGE =
      Set.of("commit", "merge", "tag", "stash", "notes");

  private static final Set<String> RUN_PROGRAMS =
      Set.of(
          "difftool",
          "mergetool",
          "filter-branch",
          "for-each-repo",
          "submodule foreach",
          "bisect run");

  /** They print files in ways that cannot be kept from the deny list's. */
  private static final Set<String> PRINT_OBJECTS =
      Set.of(
          "grep",
          "cat-file",
          "diff-tree",
          "diff-index",
          "diff-files",
          "range-diff",
          "whatchanged",
          "annotate",
          "archive",
          "fast-export",
          "format-patch",
          "stash show");

  private GitEscapes() {}

  public static void refuse(List<String> args) {
    if (args.isEmpty()
        || args.getFirst().equals("git")
        || args.stream().anyMatch(word -> word.indexOf('\0') >= 0)
        || args.getFirst().contains(" ")) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "args must start with a subcommand, hold one word an item, and hold no NUL.",
          "Write them as in [\"log\",\"-n\",\"5\"].");
    }
    String subcommand = args.getFirst();
    if (subcommand.startsWith("-") && !args.equals(List.of("--version"))) {
      throw denied(
          subcommand,
          "comes before the subcommand, where no option is allowed",
          "Put the subcommand first, and give the folder as cwd.");
    }
    String verb =
        args.stream().skip(1).filter(word -> !word.startsWith("-")).findFirst().orElse("");
    for (String name : List.of(subcommand, subcommand + " " + verb)) {
      if (RUN_PROGRAMS.contains(name)) {
        throw denied(name, "runs other programs", "Use run_command.");
      }
      if (PRINT_OBJECTS.contains(name)) {
        throw denied(
            name,
            "could print a file on the deny list",
            "Use show REVISION:PATH, diff, log -S or search_code.");
      }
    }
    for (int i = 1; i < args.size(); i++) {
      boolean isMessage = TAKE_MESSAGE.contains(subcommand) && args.get(i - 1).equals("-m");
      if (!isMessage && escapes(subcommand, args.get(i))) {
        throw denied(args.get(i), "reaches another file, config or program", "Leave it out.");
      }
    }
  }

  private static boolean escapes(String subcommand, String word) {
    if (word.startsWith("--")) {
      String name = word.split("=", 2)[0];
      return name.length() >= SHORTEST_OPTION
          && OPTIONS.stream().anyMatch(option -> option.startsWith(name));
    }
    String letters = LETTERS.getOrDefault(subcommand, "");
    return !letters.isEmpty() && word.matches("(?s)-[^bosX]*?[" + letters + "].*");
  }

  private static Refusal denied(String word, String why, String remedy) {
    return new Refusal(
        ErrorCode.COMMAND_DENIED,
        "The git tool refuses " + Names.quote(word) + ", which " + why + ".",
        remedy);
  }
}
