package dev.fleetbridge.device.repo.git;

import dev.fleetbridge.policy.git.GitRead;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * A read that leaves the deny list's files out. Git first lists the paths that it would show, and
 * the hidden ones are excluded, so their content is never in any output.
 *
 * @param hidden how many files were left out
 */
record GuardedRead(GitProcess.Output output, int hidden) {
  /** Leaving a file out of a log can bring further commits into it, which have to be listed too. */
  private static final int MAX_LISTINGS = 8;

  /** More patches than this never fit in a reply, so their paths need not be listed. */
  private static final String MOST_PATCHES = "--max-count=500";

  private static final String NO_SUBMODULE_CONFIG = "--ignore-submodules=dirty";
  private static final List<String> PLAIN_DIFF =
      List.of(
          "--no-ext-diff",
          "--no-textconv",
          "--no-color",
          "--src-prefix=a/",
          "--dst-prefix=b/",
          NO_SUBMODULE_CONFIG);

  static GuardedRead of(GitProcess git, GitRead read, int maxBytes) throws IOException {
    var args = new ArrayList<>(List.of(read.command().split(" ")));
    args.addAll(forcedOptions(read));
    List<String> listing = checkedListing(git, read, List.copyOf(args));
    List<String> excluded = listing.isEmpty() ? List.of() : exclusions(git, listing);
    args.addAll(read.options());
    args.addAll(
        read.operands().isEmpty() && read.command().equals("shortlog")
            ? List.of("HEAD")
            : read.operands());
    args.addAll(read.paths());
    args.addAll(excluded);
    // Whether a search met a hidden file would tell what the file holds.
    return new GuardedRead(git.run(args, maxBytes), read.searchesContent() ? 0 : excluded.size());
  }

  private static List<String> forcedOptions(GitRead read) {
    return switch (read.command()) {
      case "log" ->
          read.printsPatch() && !read.has("--reverse")
              ? Stream.concat(PLAIN_DIFF.stream(), Stream.of(MOST_PATCHES)).toList()
              : PLAIN_DIFF;
      case "show", "diff" -> PLAIN_DIFF;
      case "blame" -> List.of("--no-textconv");
      case "status" -> List.of(NO_SUBMODULE_CONFIG);
      default -> List.of();
    };
  }

  /** Checks the operands, and gives the arguments that list its files, or none if it shows none. */
  private static List<String> checkedListing(GitProcess git, GitRead read, List<String> start)
      throws IOException {
    var operands = new Operands(git);
    List<String> everyOperand =
        Stream.concat(read.operands().stream(), read.paths().stream()).toList();
    switch (read.command()) {
      case "blame" -> everyOperand.forEach(path -> operands.checkVisible(git.cwd(), path));
      case "diff" -> {
        everyOperand.forEach(path -> operands.inside(git.cwd(), path));
        operands.checkCommits(read.operands(), read.has("--cached", "--staged"));
        return listing(start, read, read.operands());
      }
      case "show" -> {
        List<String> commits = operands.checkShown(read.operands());
        if (!commits.isEmpty() || read.operands().isEmpty()) {
          return listing(
              Stream.concat(start.stream(), Stream.of("-m", "--format=")).toList(), read, commits);
        }
      }
      case "log" -> {
        if (read.printsPatch() || read.searchesContent()) {
          return listing(
              Stream.concat(start.stream(), Stream.of("--format=")).toList(),
              read,
              read.operands());
        }
      }
      case "status" -> {
        return List.of("diff", NO_SUBMODULE_CONFIG, "--name-status", "-z");
      }
      default -> {}
    }
    return List.of();
  }

  private static List<String> listing(List<String> start, GitRead read, List<String> operands) {
    return Stream.of(
            start, read.selectingOptions(), List.of("--name-status", "-z"), operands, read.paths())
        .flatMap(List::stream)
        .toList();
  }

  private static List<String> exclusions(GitProcess git, List<String> listing) throws IOException {
    var excluded = new LinkedHashSet<String>();
    for (int round = 0; round < MAX_LISTINGS; round++) {
      List<String> hidden =
          git
              .run(
                  Stream.concat(listing.stream(), excluded.stream()).toList(), GitProcess.MAX_BYTES)
              .fields()
              .stream()
              .filter(git.repository()::hides)
              .map(path -> ":(top,literal,exclude)" + path)
              .toList();
      if (hidden.isEmpty()) {
        return List.copyOf(excluded);
      }
      excluded.addAll(hidden);
    }
    throw new Refusal(
        ErrorCode.PATH_DENIED,
        "This would show files on the deny list, and they could not all be left out.",
        "Name the paths that you want, after --.");
  }
}
