package dev.fleetbridge.device.repo.git;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Refuses revisions and paths through which git would show a hidden file. A file or folder that is
 * named by its id has no path to judge, so only commits may be. A ref can move after it was
 * checked, so each operand is spelt anew in a way that can only mean a commit.
 */
record Operands(GitProcess git) {
  private static final String AS_COMMIT = "^{commit}";
  private static final Pattern ID = Pattern.compile("\\^?\\p{XDigit}{40,64}");
  private static final Pattern RANGE = Pattern.compile("(.*?)(\\.{2,3})(.*)");
  private static final Pattern PARENTS = Pattern.compile(".*\\^(!|@|-\\d*)");
  private static final Pattern FILE_AT_REVISION =
      Pattern.compile("([^:]*):(?:(?<=^:)[0-3]:)?((?:\\.\\./)*)([^/(!^].*)", Pattern.DOTALL);

  /**
   * Git would read these as a range, as part of the revision, or as the output of `git describe`.
   */
  private static final Pattern OTHER_MEANING =
      Pattern.compile("\\.\\.|\\{[^}]*:|-g\\p{XDigit}{4,}($|[~^])");

  /**
   * The operands of show.
   *
   * @param files those of the form REVISION:PATH
   * @param others commits, and perhaps paths after them
   */
  record Shown(List<String> files, List<String> others) {}

  /** The ids of the revisions among some operands, and the paths that follow them. */
  private record Resolved(List<String> ids, List<String> paths) {}

  Shown ofShow(List<String> operands) throws IOException {
    var files = new ArrayList<String>();
    var others = new ArrayList<String>();
    for (String operand : operands) {
      Matcher file = FILE_AT_REVISION.matcher(operand);
      if (file.matches() && !OTHER_MEANING.matcher(file.group(1) + ":" + file.group(3)).find()) {
        String path = file.group(2) + file.group(3);
        checkVisible(
            path.startsWith("./") || path.startsWith("../") ? git.cwd() : git.repository().top(),
            path);
        files.add(file.group(1).isEmpty() ? operand : file.group(1) + AS_COMMIT + ":" + path);
      } else {
        others.add(operand);
      }
    }
    Resolved resolved = resolve(others);
    List<String> commits =
        resolved.ids().isEmpty() && files.isEmpty() ? List.of("HEAD" + AS_COMMIT) : resolved.ids();
    return new Shown(files, Stream.concat(commits.stream(), resolved.paths().stream()).toList());
  }

  /** Ranges keep their form, since diff gives them a meaning of its own. */
  List<String> ofDiff(List<String> operands, boolean staged) throws IOException {
    Resolved resolved = resolve(operands);
    List<String> revisions = operands.subList(0, operands.size() - resolved.paths().size());
    if (revisions.isEmpty() && staged && git.hasCommit()) {
      revisions = List.of("HEAD");
    }
    return Stream.concat(revisions.stream().map(Operands::asCommits), resolved.paths().stream())
        .toList();
  }

  void checkVisible(Path from, String path) {
    if (git.repository().hides(git.repository().spell(inside(from, path)))) {
      throw new Refusal(
          ErrorCode.PATH_DENIED,
          Names.quote(path) + " is hidden: it is on the deny list, in every revision.",
          "If it holds no secret, its owner can list it in filesystem.deny_except in device.yaml.");
    }
  }

  /** Given a path outside the repository, diff compares any two files. */
  Path inside(Path from, String path) {
    try {
      Path top = git.repository().top();
      Path reached = from.resolve(path).normalize();
      // To git, a path that climbs out and comes back is outside.
      if (reached.startsWith(top)
          && !top.relativize(from).resolve(path).normalize().startsWith("..")) {
        return reached;
      }
    } catch (InvalidPathException notAPath) {
      // Refused below.
    }
    throw new Refusal(
        ErrorCode.PATH_DENIED,
        Names.quote(path) + " is not a path inside the repository.",
        "Use one inside " + git.repository().top() + ".");
  }

  private static String asCommits(String revision) {
    Matcher range = RANGE.matcher(revision);
    if (range.matches()) {
      return asCommits(range.group(1)) + range.group(2) + asCommits(range.group(3));
    }
    return PARENTS.matcher(revision).matches()
        ? revision
        : (revision.isEmpty() ? "HEAD" : revision) + AS_COMMIT;
  }

  /** rev-parse prints ids for the revisions, and then repeats the paths. */
  private Resolved resolve(List<String> operands) throws IOException {
    if (operands.isEmpty()) {
      return new Resolved(List.of(), List.of());
    }
    List<String> lines = revParse(operands.stream()).whole().lines().toList();
    List<String> ids = lines.stream().takeWhile(ID.asMatchPredicate()).toList();
    List<String> paths = lines.subList(ids.size(), lines.size());
    boolean understood =
        paths.equals(
            operands.subList(Math.max(0, operands.size() - paths.size()), operands.size()));
    if (!understood
        || revParse(Stream.concat(ids.stream().map(id -> id + AS_COMMIT), Stream.of("--")))
                .exitCode()
            != 0) {
      throw new Refusal(
          ErrorCode.COMMAND_DENIED,
          "A revision is not a commit of this repository. The deny list could not be applied to a file or tree that is named by its id.",
          "Name a commit, or show REVISION:PATH.");
    }
    return new Resolved(ids, paths);
  }

  private GitProcess.Output revParse(Stream<String> args) throws IOException {
    return git.run(Stream.concat(Stream.of("rev-parse"), args).toList(), GitProcess.MAX_BYTES);
  }
}
