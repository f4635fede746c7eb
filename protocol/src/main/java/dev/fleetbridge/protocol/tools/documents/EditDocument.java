package dev.fleetbridge.protocol.tools.documents;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;

@Tool(
    name = "edit_document",
    summary = "Replace exact plain text within paragraphs of a .docx, keeping its formatting.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS)
public record EditDocument(
    @Role(Role.Kind.PATH) String path,
    @Range(min = 1) String oldText,
    String newText,
    @Default("1") @Range(min = 1) int expectedReplacements)
    implements DocumentTool.Changing {

  /**
   * What was replaced.
   *
   * @param formattingKept false if the words that changed had several formats, and now have one
   */
  public record Result(String path, int replacements, boolean formattingKept, String changeId)
      implements ToolResult {
    @Override
    public String render() {
      return "Edited %s: %s.%s%s"
          .formatted(
              Wording.path(path),
              Wording.count(replacements, "replacement"),
              formattingKept ? "" : " The new words have the format of the first that changed.",
              Wording.change(changeId));
    }
  }
}
