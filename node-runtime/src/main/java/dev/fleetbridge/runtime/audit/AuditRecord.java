package dev.fleetbridge.runtime.audit;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One line of an audit log. It holds names, sizes and hashes, never content or secrets. */
public record AuditRecord(
    Instant time,
    String event,
    @Nullable String requestId,
    @Nullable String caller,
    @Nullable String device,
    @Nullable String tool,
    @Nullable JsonNode arguments,
    @Nullable String outcome,
    @Nullable Long micros,
    @Nullable Integer replyBytes,
    @Nullable String detail) {

  /** Something that happened to the node, outside any call. */
  public static AuditRecord event(String event, @Nullable String device, @Nullable String detail) {
    return new AuditRecord(
        Instant.now(), event, null, null, device, null, null, null, null, null, detail);
  }
}
