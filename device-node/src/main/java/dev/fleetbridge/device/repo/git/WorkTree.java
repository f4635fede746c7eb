package dev.fleetbridge.device.repo.git;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.processes.CommandRunner;
import dev.fleetbridge.device.repo.sources.Sources;
import dev.fleetbridge.policy.git.GitRead;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.repo.GitDiff;
import dev.fleetbridge.protocol.tools.repo.GitStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one call reads of a repository, or of one path in it. */
public final class WorkTree {
  private final GitProcess git;
  private final Inventory inventory;
  private final List<String> pathspecs;

  private WorkTree(GitProcess git, Inventory inventory, List<String> pathspecs) {
    this.inventory = inventory;
    this.git = git;
    this.pathspecs = pathspecs;
  }

  /** Empty if there is no repository. A relative path starts at cwd. */
  public static Optional<WorkTree> of(
      Sources sources, CommandRunner runner, @Nullable Job job, String cwd, @Nullable String path)
      throws IOException {
    Path folder = sources.folder(cwd);
    Path target =
        path == null
            ? folder
            : sources.roots().locateEntry(Roots.from(sources.roots().locate(cwd), path)).path();
    // A link is an entry of its folder's repository, wherever it leads.
    Repository repository =
        Repository.around(
                sources, Files.isSymbolicLink(target) ? requireNonNull(target.getParent()) : target)
            .orElse(null);
    if (repository == null) {
      return Optional.empty();
    }
    List<String> pathspecs =
        path == null || target.equals(repository.top())
            ? List.of()
            : List.of(repository.pathspec(target));
    return Optional.of(
        new WorkTree(
            new GitProcess(runner, repository, repository.top(), job, null),
            sources.inventory(),
            pathspecs));
  }

  public Repository repository() {
    return git.repository();
  }

  public GitStatus.Result status(int commits) throws IOException {
    return (pathspecs.isEmpty() ? new Status(git, inventory) : new Status(git, pathspecs))
        .result(commits);
  }

  public GitDiff.Result diff(GitDiff call) throws IOException {
    return patch(call.staged(), call.base(), call.commit()).page(repository().top(), call.offset());
  }

  /** With no argument set, the unstaged changes. */
  public Patch patch(boolean staged, @Nullable String base, @Nullable String commit)
      throws IOException {
    if (commit != null && (staged || base != null)) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "commit goes with neither staged nor base.",
          "Give only one of them.");
    }
    List<String> options =
        commit != null
            ? List.of("--format=", "-m", "--first-parent")
            : staged ? List.of("--cached") : List.of();
    List<String> revisions =
        Stream.ofNullable(commit != null ? commit : base).map(WorkTree::checked).toList();
    var read = new GitRead(commit != null ? "show" : "diff", options, revisions, withPaths());
    GuardedRead result = GuardedRead.of(git, read, GitProcess.MAX_BYTES);
    return new Patch(result.output().whole(), result.hidden());
  }

  public boolean hasCommit() throws IOException {
    return git.hasCommit();
  }

  /** The visible files that git neither tracks nor ignores, and perhaps those that it tracks. */
  public List<String> untracked(boolean andTracked) throws IOException {
    return paths("ls-files", "-z", "--exclude-standard", andTracked ? "-co" : "-o").stream()
        .filter(path -> !repository().hides(path) && !path.endsWith("/"))
        .toList();
  }

  /** How many files on the deny list the next commit would add or change. */
  public long hiddenFilesStaged() throws IOException {
    return paths("diff", "--cached", "--name-only", "-z", "--no-renames", "--diff-filter=d")
        .stream()
        .filter(repository()::hides)
        .count();
  }

  /** The visible paths that differ from HEAD, or that the commits since a revision changed. */
  public Set<String> changedPaths(@Nullable String base) throws IOException {
    var changed = new TreeSet<String>();
    for (GitStatus.File file : new Status(git, pathspecs).files()) {
      changed.add(file.path());
      changed.add(requireNonNullElse(file.from(), file.path()));
    }
    if (base != null) {
      changed.addAll(paths("diff", "--name-only", "-z", "--no-renames", checked(base) + "...HEAD"));
    }
    changed.removeIf(repository()::hides);
    return changed;
  }

  private List<String> paths(String... args) throws IOException {
    return git.run(
            Stream.concat(Stream.of(args), withPaths().stream()).toList(), GitProcess.MAX_BYTES)
        .fields();
  }

  private List<String> withPaths() {
    return Stream.concat(Stream.of("--"), pathspecs.stream()).toList();
  }

  private static String checked(String revision) {
    if (revision.isBlank()
        || revision.startsWith("-")
        || revision.contains(":")
        || revision.indexOf('\0') >= 0) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          Names.quote(revision) + " is not a revision.",
          "Name a commit, branch or tag.");
    }
    return revision;
  }
}
