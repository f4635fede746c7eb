package dev.fleetbridge.protocol.tools.commands;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;

/**
 * A page of a session's output.
 *
 * @param droppedBytes what came before this page and is no longer kept
 * @param nextCursor where the next page starts
 */
public record SessionOutput(
    @JsonUnwrapped SessionStatus status,
    String output,
    long droppedBytes,
    long nextCursor,
    List<String> notes)
    implements ToolResult {

  @Override
  public String render() {
    var text = new StringBuilder(status.render()).append(", next cursor=").append(nextCursor);
    notes.forEach(note -> text.append("\n[").append(note).append(']'));
    if (droppedBytes > 0) {
      text.append("\n[")
          .append(droppedBytes)
          .append(" bytes dropped: only the latest output is kept]");
    }
    return output.isEmpty() ? text.toString() : text.append('\n').append(output).toString();
  }
}
