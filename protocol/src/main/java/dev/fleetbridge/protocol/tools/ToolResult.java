package dev.fleetbridge.protocol.tools;

import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.link.Attachment;
import java.util.List;

/** What a tool found or did. Its record components are the structured reply. */
public interface ToolResult {
  /** The reply for a model: one line of facts, then the payload, unescaped. */
  String render();

  /** This result without what differs from run to run, so that equal ones can be grouped. */
  default ToolResult comparable() {
    return this;
  }

  /** Where its text is cut, should the tool have failed to fit it. */
  default int maxChars() {
    return 2 * Limits.REPLY_CHARS;
  }

  /** Pictures that go with the reply as MCP image content. */
  default List<Attachment> images() {
    return List.of();
  }
}
