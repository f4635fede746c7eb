package dev.fleetbridge.policy.commands;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A git subcommand, read as a program of its own. */
record GitCommand(Invocation run) {
  private static final Set<String> OPTIONS_WITH_VALUE =
      Set.of("-C", "-c", "--git-dir", "--work-tree", "--namespace");

  static Optional<GitCommand> of(Invocation git) {
    if (!git.program().equals("git")) {
      return Optional.empty();
    }
    List<String> words = git.arguments();
    int at = 0;
    while (at < words.size() && words.get(at).startsWith("-")) {
      at += OPTIONS_WITH_VALUE.contains(words.get(at)) ? 2 : 1;
    }
    return Optional.of(new GitCommand(git.from(at)));
  }

  String name() {
    return "git " + run.program();
  }

  boolean discardsWork() {
    boolean forced = run.hasFlag('f') || run.has("--force");
    return switch (run.program()) {
      case "reset" -> run.has("--hard");
      case "clean" -> forced && !run.hasFlag('n') && !run.has("--dry-run");
      case "checkout" -> forced || run.has("--", ".");
      case "switch" -> forced || run.has("--discard-changes");
      case "restore" -> !run.has("--staged", "-S") || run.has("--worktree", "-W");
      case "branch" -> run.hasFlag('D') || (forced && (run.hasFlag('d') || run.has("--delete")));
      case "stash" -> run.verb().equals("drop") || run.verb().equals("clear");
      case "push" ->
          forced
              || run.arguments().stream()
                  .anyMatch(
                      word -> word.matches("--force-with-lease.*|--mirror|--delete|-d|[+:].+"));
      case "reflog" -> run.verb().equals("expire") || run.verb().equals("delete");
      case "gc" -> run.has("--prune=now", "--prune=all");
      case "update-ref" -> run.has("-d");
      case "filter-branch", "filter-repo" -> true;
      default -> false;
    };
  }

  /** Whether it writes the repository's config. With --global it writes only under HOME. */
  boolean changesConfig() {
    return switch (run.program()) {
      case "config" ->
          !run.has("--global", "get", "list", "--get", "--get-all", "--get-regexp")
              && (run.operands().size() > 1
                  || run.has("--unset", "--unset-all", "--remove-section"));
      case "remote" -> Set.of("add", "remove", "rm", "rename", "set-url").contains(run.verb());
      default -> false;
    };
  }

  boolean usesNetwork() {
    return Set.of("clone", "fetch", "pull", "push", "ls-remote").contains(run.program());
  }
}
