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
 * named by its id has no path to judge, so only commits may be.
 */
record Operands(GitProcess git) {
  private static final Pattern FILE_AT_REVISION =
      Pattern.compile("([^:]*):(?:(?<=^:)[0-3]:)?((?:\\.\\./)*)([^/(!^].*)", Pattern.DOTALL);

  /**
   * Git would read these as a range, as part of the revision, or as the output of `git describe`.
   */
  private static final Pattern OTHER_MEANING =
      Pattern.compile("\\.\\.|\\{[^}]*:|-g\\p{XDigit}{4,}($|[~^])");

  /** Checks the operands of show, and returns those that are not REVISION:PATH. */
  List<String> checkShown(List<String> operands) throws IOException {
    var revisions = new ArrayList<String>();
    var others = new ArrayList<String>();
    for (String operand : operands) {
      Matcher file = FILE_AT_REVISION.matcher(operand);
      if (file.matches() && !OTHER_MEANING.matcher(file.group(1) + ":" + file.group(3)).find()) {
        String path = file.group(2) + file.group(3);
        checkVisible(
            path.startsWith("./") || path.startsWith("../") ? git.cwd() : git.repository().top(),
            path);
        Stream.of(file.group(1)).filter(revision -> !revision.isEmpty()).forEach(revisions::add);
      } else {
        others.add(operand);
      }
    }
    if (!revisions.isEmpty()) {
      checkAreCommits(revisions);
    }
    if (!others.isEmpty() || operands.isEmpty()) {
      checkCommits(others, true);
    }
    return others;
  }

  /** Paths may follow the revisions. If there is no revision, git may go by HEAD. */
  void checkCommits(List<String> operands, boolean orHead) throws IOException {
    List<String> ids = idsOf(operands);
    ids = ids.isEmpty() && orHead ? idsOf(List.of("HEAD")) : ids;
    if (!ids.isEmpty()) {
      checkAreCommits(ids);
    }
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
      Path reached = from.resolve(path).normalize();
      if (reached.startsWith(git.repository().top())) {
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

  private List<String> idsOf(List<String> operands) throws IOException {
    return operands.isEmpty()
        ? List.of()
        : revParse(Stream.concat(Stream.of("--revs-only"), operands.stream()))
            .whole()
            .lines()
            .map(id -> id.replace("^", ""))
            .toList();
  }

  private void checkAreCommits(List<String> revisions) throws IOException {
    if (revParse(
                Stream.concat(
                    revisions.stream().map(revision -> revision + "^{commit}"), Stream.of("--")))
            .exitCode()
        != 0) {
      throw new Refusal(
          ErrorCode.COMMAND_DENIED,
          "A revision is not a commit of this repository. The deny list could not be applied to a file or tree that is named by its id.",
          "Name a commit, or show REVISION:PATH.");
    }
  }

  private GitProcess.Output revParse(Stream<String> args) throws IOException {
    return git.run(Stream.concat(Stream.of("rev-parse"), args).toList(), GitProcess.MAX_BYTES);
  }
}
