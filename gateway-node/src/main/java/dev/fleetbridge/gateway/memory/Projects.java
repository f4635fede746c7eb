package dev.fleetbridge.gateway.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.gateway.calls.Access;
import dev.fleetbridge.gateway.calls.Action;
import dev.fleetbridge.gateway.calls.Dispatch;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.gateway.store.Workspaces;
import dev.fleetbridge.policy.GitOrigins;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Names the project that a workspace's folder holds: by its git origin, which only the device can
 * read, or else by where it lies.
 */
final class Projects {
  private static final Duration FRESH = Duration.ofSeconds(5);
  private static final int MAX_REMEMBERED = 4096;

  private record Known(List<WorkspaceInfo.Root> roots, long atNanos) {}

  private final Dispatch dispatch;
  private final Map<Workspace, Known> known = new ConcurrentHashMap<>();

  Projects(Dispatch dispatch) {
    this.dispatch = dispatch;
  }

  /** While the device is away, its last answer holds. */
  CompletableFuture<String> of(Access access, String path, boolean mustAsk) {
    Workspace workspace = access.caller().seated().workspace();
    Known last = known.get(workspace);
    boolean lastHolds =
        last != null
            && ((!mustAsk && System.nanoTime() - last.atNanos() < FRESH.toNanos())
                || !dispatch.router().presence().isOnline(workspace.device()));
    return (last != null && lastHolds ? completedFuture(last.roots()) : ask(access, workspace))
        .thenApply(roots -> nameOf(workspace.device(), rootOf(path, roots)));
  }

  private CompletableFuture<List<WorkspaceInfo.Root>> ask(Access access, Workspace workspace) {
    Device device = access.fleet().device(workspace.device()).orElseThrow();
    Action action =
        Action.of(
                access.caller().token(),
                ToolCatalog.of(WorkspaceInfo.class),
                new WorkspaceInfo(),
                Json.object(),
                device)
            .in(workspace);
    return dispatch
        .ask(action, WorkspaceInfo.Result.class)
        .thenApply(
            info -> {
              if (known.size() >= MAX_REMEMBERED) {
                known.clear();
              }
              known.put(workspace, new Known(info.roots(), System.nanoTime()));
              return info.roots();
            });
  }

  private static WorkspaceInfo.Root rootOf(String path, List<WorkspaceInfo.Root> roots) {
    boolean climbs = Workspace.withSlashes("/" + path).contains("/../");
    return roots.stream()
        .filter(
            root ->
                !climbs
                    && (Workspace.isAbsolute(path)
                        ? Workspace.holds(root.path(), path)
                        : root.equals(roots.getFirst())))
        .findFirst()
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.PATH_DENIED,
                    Names.quote(path) + " does not plainly lie in the workspace.",
                    "Leave path out, or give one of: "
                        + roots.stream().map(WorkspaceInfo.Root::path).collect(joining(", "))
                        + "."));
  }

  private static String nameOf(String device, WorkspaceInfo.Root root) {
    String origin = root.origin();
    return origin != null && GitOrigins.NAME.matcher(origin).matches()
        ? "git:" + origin
        : Workspaces.projectAt(device, root.path());
  }
}
