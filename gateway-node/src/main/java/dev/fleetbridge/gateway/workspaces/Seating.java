package dev.fleetbridge.gateway.workspaces;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.calls.Access;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.gateway.calls.Seat;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceClear;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceCurrent;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceInfo;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceList;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceSelect;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceTool;
import dev.fleetbridge.runtime.Failures;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the workspace that a call is in, and serves the tools that choose one. */
public record Seating(Bindings bindings, Executor storeWork) {
  private static final int MAX_NAMES_SHOWN = 20;

  /** The workspace of that id, if it is started and on a device that the caller may use. */
  public static Workspace named(String id, Access access) {
    Workspace workspace =
        access
            .fleet()
            .workspace(id.strip().toLowerCase(Locale.ROOT))
            .filter(known -> isInReach(known, access))
            .orElseThrow(() -> unknown(id, access));
    if (!workspace.enabled()) {
      throw new Refusal(
          ErrorCode.POLICY_DENIED,
          "The owner has stopped the workspace " + workspace.id() + ".",
          "They can run `fleetbridge workspace start " + workspace.id() + "`.");
    }
    // A device from before workspaces would ignore the bounds on a call.
    if (access
        .fleet()
        .device(workspace.device())
        .map(Device::offer)
        .filter(
            offer ->
                offer.getToolsCount() > 0
                    && !offer.getToolsList().contains(ToolCatalog.of(WorkspaceInfo.class).name()))
        .isPresent()) {
      throw new Refusal(
          ErrorCode.VERSION_MISMATCH,
          workspace.device() + " cannot confine calls to a workspace.",
          "Its owner can upgrade Fleetbridge there.");
    }
    return workspace;
  }

  public static Problem unbound(String tool) {
    return new Problem(
        ErrorCode.WORKSPACE_REQUIRED,
        tool + " works in a workspace, and this call is in none.",
        "Call workspace_select and pass its workspace_binding, or connect to /mcp/workspaces/ID.");
  }

  /** Makes a call as the chat that holds the binding, or hands over the reason why not. */
  public OpenCall asChat(
      Access access,
      String tool,
      ObjectNode arguments,
      BiFunction<Caller, ObjectNode, OpenCall> call,
      Function<Problem, OpenCall> refuse) {
    ObjectNode rest = Json.object().setAll(arguments);
    String binding = rest.remove(WorkspaceSelect.BINDING).asText("").strip();
    // A call that is only described, for its risk or an approval, may hold the binding too.
    if (ToolCatalog.find(tool).filter(known -> known.toolset() == Toolset.POLICY).isPresent()) {
      rest.findParents(WorkspaceSelect.BINDING)
          .forEach(described -> ((ObjectNode) described).remove(WorkspaceSelect.BINDING));
    }
    // Choosing again must work with a binding that has ended.
    if (tool.equals(ToolCatalog.of(WorkspaceSelect.class).name())
        || (binding.isEmpty() && tool.equals(ToolCatalog.of(WorkspaceList.class).name()))) {
      return call.apply(access.caller(), rest);
    }
    String hash = Sha256.hex(binding);
    Token token = access.caller().token();
    Optional<String> known = bindings.lately(token, hash);
    CompletableFuture<OpenCall> open =
        (known.isPresent()
                ? completedFuture(known)
                : CompletableFuture.supplyAsync(() -> bindings.use(token, hash), storeWork))
            .thenApply(
                key -> key.flatMap(access.fleet()::workspaceWithKey).orElseThrow(Seating::ended))
            .thenApply(
                workspace ->
                    call.apply(
                        access.caller().at(new Seat(named(workspace.id(), access), hash)), rest))
            .exceptionally(failure -> refuse.apply(Failures.problemOf(failure)));
    return new OpenCall(
        open.thenCompose(OpenCall::reply),
        () -> {
          var _ = open.thenAccept(started -> started.cancel().run());
        });
  }

  /** It blocks. */
  ToolResult answer(WorkspaceTool.Choosing call, Access access) {
    Caller caller = access.caller();
    return switch (call) {
      case WorkspaceSelect(String id) -> {
        Workspace workspace = named(id, access);
        yield new WorkspaceSelect.Result(
            workspace.id(),
            bindings.create(caller.token(), workspace),
            workspace.device(),
            workspace.folder(),
            Bindings.IDLE_LIMIT.toSeconds());
      }
      case WorkspaceList() ->
          new WorkspaceList.Result(
              usable(access)
                  .map(
                      workspace ->
                          new WorkspaceList.Entry(
                              workspace.id(),
                              workspace.device(),
                              workspace.folder(),
                              workspace.equals(caller.workspace())))
                  .toList());
      case WorkspaceCurrent() -> {
        Workspace workspace = caller.seated().workspace();
        yield new WorkspaceCurrent.Result(
            workspace.id(), workspace.device(), workspace.folder(), caller.sessionId());
      }
      case WorkspaceClear() -> {
        bindings.end(requireNonNull(caller.seated().bindingHash()));
        yield new WorkspaceClear.Result(true, caller.seated().workspace().id());
      }
    };
  }

  /** A few ids of the workspaces that the caller may use. */
  public static List<String> someIds(Access access) {
    return usable(access).limit(MAX_NAMES_SHOWN).map(Workspace::id).toList();
  }

  private static Stream<Workspace> usable(Access access) {
    return access.fleet().workspaces().stream()
        .filter(workspace -> workspace.enabled() && isInReach(workspace, access));
  }

  private static boolean isInReach(Workspace workspace, Access access) {
    return access
        .fleet()
        .device(workspace.device())
        .filter(device -> !device.revoked() && device.isIn(access.caller().devices()))
        .isPresent();
  }

  private static Refusal unknown(String id, Access access) {
    List<String> ids = someIds(access);
    return new Refusal(
        ErrorCode.NOT_FOUND,
        "You may use no workspace " + Names.quote(id) + "." + Names.suggest(id, ids),
        ids.isEmpty()
            ? "The owner adds one with `fleetbridge workspace add`."
            : "Choose from: " + String.join(", ", ids) + ".");
  }

  private static Refusal ended() {
    return new Refusal(
        ErrorCode.WORKSPACE_REQUIRED,
        "This workspace_binding has ended, or was never yours. Nothing ran.",
        "Call workspace_select again, and pass the new one.");
  }
}
