package dev.fleetbridge.protocol.tools.files;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.link.Attachment;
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
    name = "read_file",
    summary = "Read a text file by lines, or an image.",
    scope = Scope.READ,
    effect = Effect.READS)
public record ReadFile(
    @Role(Role.Kind.PATH) String path,
    @Doc("First line, from 0. Negative reads the tail.") @Default("0") long offset,
    @Doc("Most lines to return.") @Range(min = 1) @Nullable Integer length,
    @Doc("Bytes of the first line to skip.") @Range(min = 0) @Nullable Long column,
    @Doc("Overrides detection.") @Role(Role.Kind.NAME) @Nullable String encoding)
    implements FileTool.Reading {

  /** What a file turned out to be. */
  public sealed interface Result extends ToolResult {}

  /** The arguments that read on from where a reply stopped. */
  public record Next(long offset, @Nullable Long column) {}

  /**
   * Lines of text.
   *
   * @param content with every line ending as {@code \n}
   * @param startLine from 0; unknown for the tail of a large file, like {@code totalLines}
   * @param truncated whether the reply's size, not {@code length}, ended it
   */
  public record Text(
      String path,
      String encoding,
      String lineEndings,
      String content,
      @Nullable Long startLine,
      int linesReturned,
      @Nullable Long totalLines,
      long size,
      boolean truncated,
      @Nullable Next next)
      implements Result {

    @Override
    public String render() {
      var facts = new StringBuilder(Wording.path(path)).append(": ");
      if (linesReturned == 0 || startLine == null) {
        facts.append(Wording.count(linesReturned, "line"));
        facts.append(startLine == null ? " from the tail" : "");
      } else {
        facts.append("lines ").append(startLine + 1).append('-').append(startLine + linesReturned);
      }
      facts.append(totalLines == null ? "" : " of " + totalLines);
      facts.append(", ").append(size).append(" bytes, ").append(encoding);
      facts.append(lineEndings.equals("lf") ? "" : ", " + lineEndings);
      if (next != null) {
        facts.append(truncated ? ". Cut to fit; read on with offset=" : ". Read on with offset=");
        facts.append(next.offset()).append(next.column() == null ? "" : " column=" + next.column());
      }
      return facts + "\n" + content;
    }
  }

  /** A picture, which travels as MCP image content. */
  public record Image(String path, String mimeType, long size, @JsonIgnore Attachment picture)
      implements Result {
    @Override
    public String render() {
      return Wording.path(path) + ": " + mimeType + ", " + size + " bytes";
    }

    @Override
    public List<Attachment> images() {
      return List.of(picture);
    }
  }
}
