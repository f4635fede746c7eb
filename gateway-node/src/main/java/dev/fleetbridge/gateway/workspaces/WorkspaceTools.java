package dev.fleetbridge.gateway.workspaces;

import dev.fleetbridge.gateway.calls.Access;
import dev.fleetbridge.gateway.calls.CallPipeline;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.calls.Dispatch;
import dev.fleetbridge.gateway.memory.Memory;
import dev.fleetbridge.gateway.memory.MemoryConfig;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.memory.MemoryCommit;
import dev.fleetbridge.protocol.tools.memory.MemoryTool;
import dev.fleetbridge.protocol.tools.workflow.ComposePrompt;
import dev.fleetbridge.protocol.tools.workflow.SessionReport;
import dev.fleetbridge.protocol.tools.workflow.WorkflowTool;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceDoctor;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceSnapshot;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceTool;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.config.StoredSecrets;
import java.io.IOException;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Hands each tool of the workspace, workflow and memory toolsets to what serves it. */
public final class WorkspaceTools implements AutoCloseable {
  private static final int THREADS = 2;
  private static final int QUEUE = 4096;

  private final Executor storeWork = Pools.bounded("workspaces", THREADS, QUEUE);
  private final Store store;
  private final InstantSource clock;
  private final Seating seating;
  private final Memory memory;

  public WorkspaceTools(
      Store store,
      StoredSecrets secrets,
      Dispatch dispatch,
      MemoryConfig config,
      InstantSource clock)
      throws IOException {
    this.store = store;
    this.clock = clock;
    seating = new Seating(new Bindings(store, clock), storeWork);
    memory = new Memory(config, store, secrets, dispatch, clock);
  }

  public Seating seating() {
    return seating;
  }

  public Memory memory() {
    return memory;
  }

  public CompletableFuture<? extends ToolResult> answer(
      Dispatch.Attempt attempt, Access access, CallPipeline pipeline) {
    Caller caller = access.caller();
    var errands = new Errands(pipeline, caller);
    return switch (attempt.action().call()) {
      case WorkspaceTool.Choosing call ->
          CompletableFuture.supplyAsync(() -> seating.answer(call, access), storeWork);
      case WorkflowTool.Keeping call ->
          CompletableFuture.supplyAsync(
              () ->
                  new Workflow(new Entries(store, caller.seated().workspace()), clock).answer(call),
              storeWork);
      case WorkspaceSnapshot call -> new Overviews(errands).snapshot(call);
      case SessionReport call -> new Overviews(errands).report(call);
      case WorkspaceDoctor call -> new Doctor(errands).examine(call);
      case ComposePrompt call -> Composer.compose(call, errands);
      case MemoryCommit call ->
          new Overviews(errands)
              .handOver(call)
              .thenCompose(item -> memory.answer(item, access, attempt.structured()));
      case MemoryTool call -> memory.answer(call, access, attempt.structured());
      default ->
          throw new IllegalStateException(
              "The gateway has no handler for " + attempt.action().tool().name());
    };
  }

  @Override
  public void close() {
    memory.close();
  }
}
