package dev.fleetbridge.protocol.tools.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.link.Attachment;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "read_multiple_files",
    summary = "Read up to 50 files. One failure does not fail the rest.",
    scope = Scope.READ,
    effect = Effect.READS)
public record ReadMultipleFiles(@Role(Role.Kind.PATH) @Range(min = 1, max = 50) List<String> paths)
    implements FileTool.Reading {

  /** One path as it was asked for, with either its file or its error. */
  public record Item(String path, ReadFile.@Nullable Result file, @Nullable Problem error) {
    public String render() {
      return file != null
          ? file.render()
          : Wording.path(path) + ": " + requireNonNull(error).render();
    }
  }

  /** The files in the order asked for. They share the size of one reply. */
  public record Result(List<Item> files) implements ToolResult {
    @Override
    public String render() {
      long failed = files.stream().filter(item -> item.error() != null).count();
      return files.stream()
          .map(item -> "\n==> " + item.render())
          .collect(
              joining("", Wording.count(files.size(), "file") + ", " + failed + " failed", ""));
    }

    @Override
    public List<Attachment> images() {
      return files.stream()
          .flatMap(item -> item.file() == null ? Stream.empty() : item.file().images().stream())
          .toList();
    }
  }
}
