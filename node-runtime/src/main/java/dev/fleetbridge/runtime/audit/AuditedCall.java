package dev.fleetbridge.runtime.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.ToolCall;
import java.time.Instant;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One call's trail in one log. A change gets a durable {@code started} record before it runs. Every
 * call gets a {@code finished} record before its reply leaves.
 */
public record AuditedCall(
    AuditLog log,
    String id,
    String caller,
    @Nullable String device,
    String tool,
    @Nullable JsonNode arguments,
    long startNanos) {
  public static final String OK = "OK";

  public static AuditedCall of(
      AuditLog log,
      String id,
      String caller,
      @Nullable String device,
      String tool,
      @Nullable ToolCall call) {
    return new AuditedCall(
        log,
        id,
        caller,
        device,
        AuditedArguments.cut(tool),
        call == null ? null : AuditedArguments.of(call),
        System.nanoTime());
  }

  /** The same trail, which also says in which folder its relative paths start. */
  public AuditedCall inWorkspace(String folder) {
    ObjectNode placed = Json.object().put("workspace", AuditedArguments.cut(folder));
    return new AuditedCall(
        log,
        id,
        caller,
        device,
        tool,
        arguments instanceof ObjectNode given ? placed.setAll(given) : placed,
        startNanos);
  }

  public CompletionStage<Void> started(@Nullable String detail) {
    return log.appendDurably(
        new AuditRecord(
            Instant.now(),
            "started",
            id,
            caller,
            device,
            tool,
            arguments,
            null,
            null,
            null,
            detail));
  }

  /**
   * Returns the reply to send. If the record cannot be written, a read's reply is withheld. A
   * change that ran is already on record, and its caller must learn what happened.
   */
  public Reply finished(Reply reply, boolean startIsOnRecord) {
    try {
      log.append(
          new AuditRecord(
              Instant.now(),
              "finished",
              id,
              caller,
              device,
              tool,
              arguments,
              outcomeOf(reply),
              micros(),
              reply.getBody().size(),
              null));
      return reply;
    } catch (Refusal unwritten) {
      return startIsOnRecord ? reply : unwritten.problem().toReply(id);
    }
  }

  public long micros() {
    return (System.nanoTime() - startNanos) / 1000;
  }

  public static String outcomeOf(Reply reply) {
    return reply.hasFailure() ? Problem.of(reply.getFailure()).code().name() : OK;
  }
}
