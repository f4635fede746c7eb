package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "edit_block",
    summary = "Replace exact text in a file. Fails unless it occurs expected_replacements times.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS)
public record EditBlock(
    @Role(Role.Kind.PATH) String path,
    @Range(min = 1) String oldString,
    String newString,
    @Default("1") @Range(min = 1) int expectedReplacements,
    @Role(Role.Kind.NAME) @Nullable String encoding)
    implements FileTool.Changing {

  /**
   * What was replaced.
   *
   * @param line of the first replacement, from 1
   */
  public record Result(String path, int replacements, int line, String changeId)
      implements ToolResult {
    @Override
    public String render() {
      return "Edited "
          + Wording.path(path)
          + ": "
          + Wording.count(replacements, "replacement")
          + (replacements == 1 ? " at line " : " from line ")
          + line
          + "."
          + Wording.change(changeId);
    }
  }
}
