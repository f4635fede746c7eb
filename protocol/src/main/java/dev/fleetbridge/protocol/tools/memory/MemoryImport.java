package dev.fleetbridge.protocol.tools.memory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "memory_import",
    summary = "Add exported memories to this project.",
    scope = Scope.WRITE,
    effect = Effect.ADDS,
    onGateway = true)
public record MemoryImport(
    @Role(Role.Kind.PATH) @Default(".") String path,
    @Doc("Each with content and, if known, kind, concepts, files, created_at, expires_at.")
        @Range(max = MAX_ITEMS)
        @Nullable List<ObjectNode> memories,
    @Doc("The same, one a line.") @Nullable String jsonl)
    implements MemoryTool {
  public static final int MAX_ITEMS = 10_000;

  public MemoryImport {
    if ((memories == null) == (jsonl == null)) {
      throw new IllegalArgumentException("Give either memories or jsonl.");
    }
  }

  /** Those that the project had already are left out, as are those whose time was up. */
  public record Result(String project, int imported, int known, int expired) implements ToolResult {
    @Override
    public String render() {
      return "Imported "
          + Wording.count(imported, "item")
          + " into "
          + project
          + (known == 0 ? "" : "; " + known + " known already")
          + (expired == 0 ? "" : "; " + expired + " had expired")
          + ".";
    }
  }
}
