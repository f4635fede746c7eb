package dev.fleetbridge.device.repo.git;

import dev.fleetbridge.policy.git.GitRead;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A read that leaves the deny list's files out. Git also lists the paths that it shows. If one is
 * hidden, that output is dropped unread and the read is run again without them.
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
  private static final String FILE_HEADER = "(?:---|\\+\\+\\+) (\"?[ab]/.*)";
  private static final Pattern CHECK_HEADER = Pattern.compile("(?md)^(.*?):\\d+: ");

  /**
   * How to run a read.
   *
   * @param listing the arguments that list the files that it shows, or none if it shows none
   */
  private record Checked(List<String> operands, List<String> listing) {}

  static GuardedRead of(GitProcess git, GitRead read, int maxBytes) throws IOException {
    List<String> start = joined(List.of(read.command().split(" ")), forcedOptions(read));
    Checked checked = check(git, read, start);
    List<String> command =
        joined(joined(start, read.options()), joined(checked.operands(), read.paths()));
    if (checked.listing().isEmpty()) {
      return new GuardedRead(git.run(command, maxBytes), 0);
    }
    // There is seldom anything to leave out, so the read need not wait for the listing.
    CompletableFuture<GitProcess.Output> whole = git.runBeside(command, maxBytes);
    List<String> excluded;
    try {
      excluded = exclusions(git, checked.listing());
    } finally {
      whole.exceptionally(_ -> null).join();
    }
    GitProcess.Output output =
        excluded.isEmpty() ? whole.join() : git.run(joined(command, excluded), maxBytes);
    if (pathsShown(read, output.text()).anyMatch(git.repository()::hides)) {
      throw notLeftOut();
    }
    // Whether a search met a hidden file would tell what the file holds.
    return new GuardedRead(output, read.searchesContent() ? 0 : excluded.size());
  }

  private static List<String> forcedOptions(GitRead read) {
    return switch (read.command()) {
      case "log" ->
          read.printsPatch() && !read.has("--reverse")
              ? joined(PLAIN_DIFF, List.of(MOST_PATCHES))
              : PLAIN_DIFF;
      case "show", "diff" -> PLAIN_DIFF;
      // The config can name any file as a list of revisions, and git quotes a line that is none.
      case "blame" -> List.of("--no-textconv", "--no-ignore-revs-file");
      case "status" -> List.of(NO_SUBMODULE_CONFIG);
      default -> List.of();
    };
  }

  private static Checked check(GitProcess git, GitRead read, List<String> start)
      throws IOException {
    var operands = new Operands(git);
    List<String> given = read.operands();
    return switch (read.command()) {
      case "blame" -> {
        joined(given, read.paths()).forEach(path -> operands.checkVisible(git.cwd(), path));
        yield new Checked(given, List.of());
      }
      case "diff" -> {
        joined(given, read.paths()).forEach(path -> operands.inside(git.cwd(), path));
        List<String> compared = operands.ofDiff(given, read.has("--cached", "--staged"));
        yield new Checked(compared, listing(start, read, compared));
      }
      case "show" -> {
        Operands.Shown shown = operands.ofShow(given);
        yield new Checked(
            joined(shown.files(), shown.others()),
            shown.others().isEmpty()
                ? List.of()
                : listing(joined(start, List.of("-m", "--format=")), read, shown.others()));
      }
      case "log" ->
          new Checked(
              given,
              read.printsPatch() || read.searchesContent()
                  ? listing(joined(start, List.of("--format=")), read, given)
                  : List.of());
      case "status" ->
          new Checked(given, List.of("diff", NO_SUBMODULE_CONFIG, "--name-status", "-z"));
      case "shortlog" -> new Checked(given.isEmpty() ? List.of("HEAD") : given, List.of());
      default -> new Checked(given, List.of());
    };
  }

  private static List<String> listing(List<String> start, GitRead read, List<String> operands) {
    return Stream.of(
            start, read.selectingOptions(), List.of("--name-status", "-z"), operands, read.paths())
        .flatMap(List::stream)
        .toList();
  }

  private static List<String> exclusions(GitProcess git, List<String> listing) throws IOException {
    List<String> excluded = List.of();
    for (int round = 0; round < MAX_LISTINGS; round++) {
      List<String> hidden =
          git.run(joined(listing, excluded), GitProcess.MAX_BYTES).fields().stream()
              .filter(git.repository()::hides)
              .distinct()
              .map(path -> ":(top,literal,exclude)" + path)
              .toList();
      if (hidden.isEmpty()) {
        return excluded;
      }
      excluded = joined(excluded, hidden);
    }
    throw notLeftOut();
  }

  /** By the output's own headers, in case the repository changed after the listing. */
  private static Stream<String> pathsShown(GitRead read, String text) {
    Pattern header =
        Pattern.compile((read.has("--graph") ? "(?md)^[|/\\\\_ ]*+" : "(?md)^") + FILE_HEADER);
    return Stream.concat(
        header.matcher(text).results().map(match -> Patch.pathOf(match.group(1))),
        CHECK_HEADER
            .matcher(read.has("--check") ? text : "")
            .results()
            .map(match -> match.group(1).replaceFirst("^[|/\\\\ ]+", "")));
  }

  private static Refusal notLeftOut() {
    return new Refusal(
        ErrorCode.PATH_DENIED,
        "This would show files on the deny list, and they could not all be left out.",
        "Name the paths that you want, after --.");
  }

  private static List<String> joined(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
