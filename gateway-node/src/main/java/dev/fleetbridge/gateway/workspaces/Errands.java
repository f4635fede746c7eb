package dev.fleetbridge.gateway.workspaces;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.calls.CallPipeline;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.calls.Futures;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.workspace.Digest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The calls that one tool makes for its caller. Each passes grant, policy and audit by itself. */
record Errands(CallPipeline pipeline, Caller caller) {
  /** The tool's text, or its refusal. */
  CompletableFuture<Digest.Part> text(ToolCall call) {
    return send(call, false);
  }

  /** The same, with the result as JSON. */
  CompletableFuture<Digest.Part> json(ToolCall call) {
    return send(call, true);
  }

  /** Makes the calls side by side. */
  CompletableFuture<List<Digest.Part>> texts(Stream<? extends ToolCall> calls) {
    return Futures.allOf(calls.map(this::text).toList());
  }

  private CompletableFuture<Digest.Part> send(ToolCall call, boolean structured) {
    String tool = ToolCatalog.of(call.getClass()).name();
    return pipeline
        .call(caller.everyToolset(), tool, (ObjectNode) Json.tree(call), structured, _ -> {})
        .reply()
        .thenApply(
            reply ->
                new Digest.Part(
                    tool,
                    !reply.hasFailure(),
                    reply.hasFailure()
                        ? Problem.of(reply.getFailure()).render()
                        : reply.getBody().toStringUtf8()));
  }
}
