package dev.fleetbridge.device.repo;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.processes.CommandRunner;
import dev.fleetbridge.device.processes.ProcessWorkers;
import dev.fleetbridge.device.repo.checks.Checks;
import dev.fleetbridge.device.repo.git.GitTool;
import dev.fleetbridge.device.repo.git.WorkTree;
import dev.fleetbridge.device.repo.project.Project;
import dev.fleetbridge.device.repo.review.Review;
import dev.fleetbridge.device.repo.review.Scans;
import dev.fleetbridge.device.repo.sources.Sources;
import dev.fleetbridge.device.repo.symbols.Lookup;
import dev.fleetbridge.device.repo.symbols.Mapper;
import dev.fleetbridge.device.repo.symbols.Outlines;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.repo.Checking;
import dev.fleetbridge.protocol.tools.repo.CodegraphExplore;
import dev.fleetbridge.protocol.tools.repo.Git;
import dev.fleetbridge.protocol.tools.repo.GitDiff;
import dev.fleetbridge.protocol.tools.repo.GitStatus;
import dev.fleetbridge.protocol.tools.repo.NoRepository;
import dev.fleetbridge.protocol.tools.repo.ProjectProfile;
import dev.fleetbridge.protocol.tools.repo.QualityGate;
import dev.fleetbridge.protocol.tools.repo.ReadGit;
import dev.fleetbridge.protocol.tools.repo.RepoMap;
import dev.fleetbridge.protocol.tools.repo.RepoSymbols;
import dev.fleetbridge.protocol.tools.repo.RepoTool;
import dev.fleetbridge.protocol.tools.repo.ReviewDiff;
import dev.fleetbridge.protocol.tools.repo.RunBuild;
import dev.fleetbridge.protocol.tools.repo.RunCommands;
import dev.fleetbridge.protocol.tools.repo.RunLint;
import dev.fleetbridge.protocol.tools.repo.RunTests;
import dev.fleetbridge.protocol.tools.repo.SecurityScan;
import dev.fleetbridge.protocol.tools.repo.TodoScan;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** The repo toolset. Commands wait on a pool of their own, so a long build delays no look-up. */
public final class RepoWorkers implements Capability<RepoTool> {
  private static final int READING_THREADS = 8;
  private static final int RUNNING_THREADS = 32;
  private static final int QUEUED_CALLS = 256;
  private static final Set<Class<? extends RepoTool>> NEED_COMMANDS =
      Set.of(
          RunCommands.class,
          RunTests.class,
          RunBuild.class,
          RunLint.class,
          QualityGate.class,
          CodegraphExplore.class);

  private final Profile profile;
  private final Sources sources;
  private final Outlines outlines;
  private final ProcessWorkers processes;
  private final ExecutorService reading = Pools.bounded("repo", READING_THREADS, QUEUED_CALLS);
  private final ExecutorService running =
      Pools.bounded("repo-commands", RUNNING_THREADS, QUEUED_CALLS);

  public RepoWorkers(
      DeviceSettings settings, Roots roots, Inventory inventory, ProcessWorkers processes) {
    profile = settings.policy().profile();
    sources = new Sources(roots, inventory);
    outlines = new Outlines(settings.home());
    this.processes = processes;
  }

  @Override
  public Class<RepoTool> tools() {
    return RepoTool.class;
  }

  @Override
  public boolean offers(Class<? extends RepoTool> tool) {
    return !NEED_COMMANDS.contains(tool) || processes.runner().isOn();
  }

  @Override
  public void retire() {
    reading.shutdown();
    running.shutdown();
  }

  @Override
  public void submit(RepoTool call, Job job) {
    job.answerOn(
        call instanceof Git || NEED_COMMANDS.contains(call.getClass()) ? running : reading,
        () -> serve(call, job));
  }

  @Override
  public List<Risk> risksOf(RepoTool call) throws IOException {
    var checks = new Checks(sources, processes.runner(), profile, null);
    return switch (call) {
      case Git git -> new GitTool(sources, processes.runner()).risksOf(git, profile);
      case CodegraphExplore explore ->
          checks.judge(explore).map(CommandRunner.Judged::risks).orElse(List.of());
      case ReadGit read -> {
        GitTool.onlyRead(read);
        yield List.of();
      }
      case Checking checking -> checks.plan(checking).risks();
      case ProjectProfile _,
          RepoMap _,
          RepoSymbols _,
          SecurityScan _,
          TodoScan _,
          GitStatus _,
          GitDiff _,
          ReviewDiff _ ->
          List.of();
    };
  }

  private ToolResult serve(RepoTool call, Job job) throws IOException {
    var checks = new Checks(sources, processes.runner(), job.profile(), job);
    return switch (call) {
      case ProjectProfile(String path) -> Project.around(sources, path).profile();
      case RepoMap map -> new Mapper(sources, outlines, map).run();
      case RepoSymbols symbols -> new Lookup(sources, outlines, symbols, job).run();
      case SecurityScan scan -> new Scans(sources).security(scan, job);
      case TodoScan scan -> new Scans(sources).todos(scan, job);
      case Git git -> new GitTool(sources, processes.runner()).run(git, job);
      case ReadGit read -> new GitTool(sources, processes.runner()).run(read, job);
      case GitStatus status ->
          inRepository(status.cwd(), status.path(), job, tree -> tree.status(status.commits()));
      case GitDiff diff -> inRepository(diff.cwd(), diff.path(), job, tree -> tree.diff(diff));
      case ReviewDiff review ->
          inRepository(review.cwd(), review.path(), job, tree -> Review.of(tree, review));
      case CodegraphExplore explore ->
          new CodegraphExplore.Result(
              sources.folder(explore.path()).toString(),
              checks.judge(explore).map(judged -> judged.run(job).summary()).orElse(null));
      case RunCommands _, RunTests _, RunBuild _, RunLint _, QualityGate _ ->
          checks.plan((Checking) call).run(job);
    };
  }

  private interface Reading {
    ToolResult of(WorkTree tree) throws IOException;
  }

  private ToolResult inRepository(String cwd, @Nullable String path, Job job, Reading read)
      throws IOException {
    Optional<WorkTree> tree = WorkTree.of(sources, processes.runner(), job, cwd, path);
    return tree.isPresent()
        ? read.of(tree.get())
        : new NoRepository(sources.folder(cwd).toString());
  }
}
