package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.Names;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "apply_patch",
    summary = "Change several files, all or nothing. Give a unified diff or operations.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS)
public record ApplyPatch(
    @Nullable String diff,
    @Range(min = 1, max = MAX_OPERATIONS) @Nullable List<Operation> operations,
    @Doc("Where relative paths start.") @Role(Role.Kind.PATH) @Nullable String cwd,
    @Default("false") boolean dryRun)
    implements FileTool.Changing {
  public static final int MAX_OPERATIONS = 2000;

  public ApplyPatch {
    if ((diff == null) == (operations == null)) {
      throw new IllegalArgumentException("Give either 'diff' or 'operations'.");
    }
  }

  /** What happens to one file. */
  public enum Op {
    CREATE,
    UPDATE,
    DELETE,
    RENAME
  }

  /** One step. Later steps see what earlier ones did. */
  public record Operation(
      Op op,
      @Role(Role.Kind.PATH) String path,
      @Nullable String content,
      @Range(min = 1, max = MAX_OPERATIONS) @Nullable List<Edit> edits,
      @Role(Role.Kind.PATH) @Nullable String renameTo,
      @Default("false") boolean recursive) {

    public Operation {
      boolean hasText = content != null || edits != null;
      boolean fits =
          switch (op) {
            case CREATE -> content != null && edits == null;
            case UPDATE -> (content == null) != (edits == null);
            case DELETE, RENAME -> !hasText;
          };
      if (!fits || (op == Op.RENAME) != (renameTo != null)) {
        throw new IllegalArgumentException(
            "create takes content; update takes content or edits; rename takes rename_to; delete"
                + " takes none of them.");
      }
    }
  }

  /** Without {@code replaceAll}, the old text must occur exactly once. */
  public record Edit(
      @Range(min = 1) String oldText, String newText, @Default("false") boolean replaceAll) {}

  /** One thing that the patch did or would do. */
  public record Item(String path, Op op, @Nullable String renameTo) {}

  /**
   * The outcome of a patch that applies. One that does not is an error, and changes nothing.
   *
   * @param risks for a dry run, what would need approval
   */
  public record Result(
      boolean applied, List<Item> files, List<String> risks, @Nullable String changeId)
      implements ToolResult {
    @Override
    public String render() {
      String heading =
          (applied ? "Applied " : "Dry run, nothing changed. Would apply ")
              + Wording.count(files.size(), "operation")
              + "."
              + Wording.change(changeId);
      Stream<String> rows =
          files.stream()
              .map(
                  file ->
                      Names.of(file.op())
                          + " "
                          + Wording.path(file.path())
                          + (file.renameTo() == null
                              ? ""
                              : " -> " + Wording.path(file.renameTo())));
      return Wording.table(heading, Stream.concat(risks.stream(), rows).toList());
    }
  }
}
