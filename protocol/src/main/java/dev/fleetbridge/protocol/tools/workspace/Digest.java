package dev.fleetbridge.protocol.tools.workspace;

import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import java.util.StringJoiner;

/** The replies of several tools as one. A part that failed says so, and the rest still count. */
public record Digest(String workspaceId, List<Part> parts) implements ToolResult {
  private static final int HEADINGS_CHARS = 1000;

  /** What one tool answered, or its refusal. */
  public record Part(String tool, boolean ok, String text) {}

  @Override
  public String render() {
    int room =
        Limits.fairShare(
            Limits.REPLY_CHARS - HEADINGS_CHARS,
            parts.stream().mapToInt(part -> part.text().length()));
    long failed = parts.stream().filter(part -> !part.ok()).count();
    var text = new StringJoiner("\n");
    text.add(
        workspaceId
            + ": "
            + Wording.count(parts.size(), "part")
            + (failed == 0 ? "" : ", " + failed + " failed"));
    for (Part part : parts) {
      text.add("## " + part.tool()).add(Wording.cut(part.text(), room));
      if (part.text().length() > room) {
        text.add("[Cut to fit. Call " + part.tool() + " for the rest.]");
      }
    }
    return text.toString();
  }
}
