package dev.fleetbridge.device.self;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Bounds;
import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.policy.GitOrigins;
import dev.fleetbridge.policy.commands.CommandPolicy;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceInfo;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Optional;
import java.util.concurrent.ExecutorService;

/** Serves workspace_info. */
public final class WorkspaceFacts implements Capability<WorkspaceInfo> {
  private static final int MAX_FILE_BYTES = 1024 * 1024;
  private static final String GIT_POINTER = "gitdir:";

  private final DeviceSettings settings;
  private final Roots roots;
  private final ExecutorService pool = Pools.bounded("workspace-info", 2, 256);

  public WorkspaceFacts(DeviceSettings settings, Roots roots) {
    this.settings = settings;
    this.roots = roots;
  }

  @Override
  public Class<WorkspaceInfo> tools() {
    return WorkspaceInfo.class;
  }

  @Override
  public boolean offers(Class<? extends WorkspaceInfo> tool) {
    return true;
  }

  @Override
  public void retire() {
    pool.shutdown();
  }

  @Override
  public void submit(WorkspaceInfo call, Job job) {
    job.answerOn(pool, () -> gather(job));
  }

  private WorkspaceInfo.Result gather(Job job) throws IOException {
    var folders = new ArrayList<WorkspaceInfo.Root>();
    for (Root root : roots.reachable()) {
      // A worktree keeps its config in the main clone, which may lie outside the workspace.
      String origin = Bounds.NONE.apply(() -> nameOf(root.path())).orElse(null);
      folders.add(new WorkspaceInfo.Root(root.path().toString(), root.writable(), origin));
    }
    CommandPolicy commands = settings.policy().commands();
    return new WorkspaceInfo.Result(
        settings.name(),
        folders,
        Names.of(job.profile()),
        Names.of(commands.mode()),
        commands.sandbox());
  }

  /** A folder inside a repository is a project of its own, which every clone names alike. */
  private Optional<String> nameOf(Path folder) throws IOException {
    Place top = roots.locate(folder.toString());
    while (!top.isRoot() && !isRepository(top)) {
      top = top.parent();
    }
    String inside = top.path().relativize(folder).toString().replace('\\', '/').replace(" ", "%20");
    return originOf(top).map(origin -> inside.isEmpty() ? origin : origin + "#" + inside);
  }

  private boolean isRepository(Place folder) throws IOException {
    try {
      return roots.stat(roots.locateEntry(Roots.from(folder, ".git"))) != null;
    } catch (Refusal hidden) {
      return true;
    }
  }

  private Optional<String> originOf(Place top) throws IOException {
    try {
      Place git = roots.locate(Roots.from(top, ".git"));
      if (!roots.existing(git).isFolder()) {
        git = roots.locate(Roots.from(top, text(git).replaceFirst(GIT_POINTER, "").strip()));
        Place common = roots.locate(Roots.from(git, "commondir"));
        git =
            roots.stat(common) == null ? git : roots.locate(Roots.from(git, text(common).strip()));
      }
      return GitOrigins.in(text(roots.locate(Roots.from(git, "config"))));
    } catch (Refusal noRepositoryInReach) {
      return Optional.empty();
    }
  }

  private String text(Place place) throws IOException {
    try (OpenFile file = roots.openFile(place)) {
      return new String(file.bytes(0, (int) Math.min(file.opened().size(), MAX_FILE_BYTES)), UTF_8);
    }
  }
}
