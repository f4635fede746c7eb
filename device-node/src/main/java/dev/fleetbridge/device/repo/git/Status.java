package dev.fleetbridge.device.repo.git;

import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.repo.GitStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads {@code git status --porcelain=v2}. */
final class Status {
  private static final int MAX_FILES = 1000;
  private static final int SHORT_ID = 12;
  private static final int SUBJECT_CHARS = 200;

  private final GitProcess git;
  private final Map<String, String> headers = new HashMap<>();
  private final List<GitStatus.File> files = new ArrayList<>();
  private int hidden;

  /** With every untracked file by itself. */
  Status(GitProcess git, List<String> pathspecs) throws IOException {
    this.git = git;
    read(git.run(command("-uall", pathspecs), GitProcess.MAX_BYTES).fields());
  }

  /** Of the whole repository, with an untracked folder as one entry. */
  Status(GitProcess git, Inventory inventory) throws IOException {
    this.git = git;
    CompletableFuture<GitProcess.Output> tracked =
        git.runBeside(command("-uno", List.of()), GitProcess.MAX_BYTES);
    Optional<List<String>> strays = Strays.in(git, inventory);
    List<String> untracked =
        strays.filter(List::isEmpty).isPresent()
            ? List.of()
            : untrackedIn(strays.orElse(List.of()));
    read(tracked.join().fields());
    untracked.forEach(this::addUntracked);
  }

  /** What status would list, without a second look at every tracked file. */
  private List<String> untrackedIn(List<String> pathspecs) throws IOException {
    var args =
        new ArrayList<>(
            List.of(
                "ls-files",
                "-z",
                "--others",
                "--exclude-standard",
                "--directory",
                "--no-empty-directory",
                "--"));
    args.addAll(pathspecs);
    return git.run(args, GitProcess.MAX_BYTES).fields();
  }

  private static List<String> command(String untracked, List<String> pathspecs) {
    var args =
        new ArrayList<>(
            List.of(
                "status",
                "--porcelain=v2",
                "--branch",
                "-z",
                "--ignore-submodules=dirty",
                untracked,
                "--"));
    args.addAll(pathspecs);
    return args;
  }

  private void read(List<String> output) {
    var fields = output.iterator();
    while (fields.hasNext()) {
      String field = fields.next();
      switch (field.charAt(0)) {
        case '#' -> headers.put(field.split(" ", 3)[1], field.split(" ", 3)[2]);
        case '?' -> addUntracked(field.substring(2));
        case '1' -> add(tracked(field, 8, null));
        case '2' -> add(tracked(field, 9, fields.next()));
        case 'u' -> add(tracked(field, 10, null));
        default -> {}
      }
    }
  }

  List<GitStatus.File> files() {
    return files;
  }

  GitStatus.Result result(int commits) throws IOException {
    var counts = new TreeMap<String, Integer>();
    files.forEach(file -> counts.merge(kindOf(file), 1, Integer::sum));
    if (hidden > 0) {
      counts.put("hidden", hidden);
    }
    String id = headers.getOrDefault("branch.oid", "(initial)");
    String head = id.equals("(initial)") ? null : id.substring(0, SHORT_ID);
    String branch = headers.get("branch.head");
    String[] apart = headers.getOrDefault("branch.ab", "+0 -0").split(" ", 2);
    List<String> latest =
        head == null || commits == 0
            ? List.of()
            : git
                .run("log", "-z", "-n" + commits, "--format=%h %as %an: %s", "HEAD", "--")
                .fields()
                .stream()
                .map(line -> Wording.cut(line, SUBJECT_CHARS))
                .toList();
    return new GitStatus.Result(
        git.repository().top().toString(),
        "(detached)".equals(branch) ? null : branch,
        head,
        headers.get("branch.upstream"),
        Integer.parseInt(apart[0]),
        -Integer.parseInt(apart[1]),
        counts.isEmpty(),
        counts,
        files.stream().limit(MAX_FILES).toList(),
        files.size() > MAX_FILES,
        latest);
  }

  private void addUntracked(String path) {
    add(new GitStatus.File("?", "?", path, null));
  }

  private void add(GitStatus.File file) {
    Repository repository = git.repository();
    if (!repository.hides(file.path())) {
      boolean cameFromHidden = file.from() != null && repository.hides(file.from());
      files.add(
          cameFromHidden ? new GitStatus.File("A", file.worktree(), file.path(), null) : file);
    } else if (!(file.index().equals(" ") && git.isSandboxed())
        && !file.path().contains(PathRules.TRASH)) {
      hidden++;
    }
  }

  private static GitStatus.File tracked(String field, int wordsBeforePath, @Nullable String from) {
    String letters = field.substring(2, 4).replace('.', ' ');
    return new GitStatus.File(
        letters.substring(0, 1),
        letters.substring(1),
        field.split(" ", wordsBeforePath + 1)[wordsBeforePath],
        from);
  }

  private static String kindOf(GitStatus.File file) {
    String letters = file.index() + file.worktree();
    if (letters.contains("U") || letters.equals("AA") || letters.equals("DD")) {
      return "conflicted";
    }
    return switch (letters.contains("D") ? 'D' : letters.strip().charAt(0)) {
      case '?' -> "untracked";
      case 'A', 'C' -> "added";
      case 'D' -> "deleted";
      case 'R' -> "renamed";
      default -> "modified";
    };
  }
}
