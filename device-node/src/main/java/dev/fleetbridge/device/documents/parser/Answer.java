package dev.fleetbridge.device.documents.parser;

import dev.fleetbridge.protocol.tools.ToolResult;

/** A call's result, and the document or picture that goes with it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record Answer(ToolResult result, byte[] bytes) {
  public Answer(ToolResult result) {
    this(result, new byte[0]);
  }
}
