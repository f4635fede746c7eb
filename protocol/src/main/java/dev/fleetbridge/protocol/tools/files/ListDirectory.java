package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "list_directory",
    summary = "List a folder. Folders end in /, links in @.",
    scope = Scope.READ,
    effect = Effect.READS)
public record ListDirectory(
    @Role(Role.Kind.PATH) String path,
    @Default("1") @Range(min = 1, max = 10) int depth,
    @Doc("Also enter .git and git-ignored folders.") @Default("false") boolean includeIgnored,
    @Doc("Add sizes and times.") @Default("false") boolean details,
    @Doc("Entries to skip.") @Default("0") @Range(min = 0) int offset)
    implements FileTool.Reading {

  /**
   * One entry, by its path from the listed folder.
   *
   * @param collapsed why a folder was not entered although the depth allowed it
   */
  public record Item(
      String path,
      EntryType type,
      @Nullable Instant modified,
      @Nullable Long size,
      @Nullable String collapsed) {

    public String render() {
      String name =
          switch (type) {
            case FILE -> Wording.path(path);
            case DIRECTORY -> Wording.path(path) + "/";
            case SYMLINK -> Wording.path(path) + "@";
            case OTHER -> Wording.path(path) + " (special)";
          };
      if (size != null) {
        name += "\t" + size;
      }
      if (modified != null) {
        name += "\t" + modified.truncatedTo(ChronoUnit.SECONDS);
      }
      return collapsed == null ? name : name + " (" + collapsed + ")";
    }
  }

  /** A page of entries. Shallow ones come on earlier pages than deep ones. */
  public record Result(
      String path, List<Item> entries, boolean truncated, @Nullable Integer nextOffset)
      implements ToolResult {
    @Override
    public String render() {
      var text = new StringBuilder(Wording.path(path));
      text.append(": ").append(Wording.count(entries.size(), "entry"));
      text.append(truncated ? ". Cut to fit; list on with offset=" + nextOffset : "");
      entries.forEach(entry -> text.append('\n').append(entry.render()));
      return text.toString();
    }
  }
}
