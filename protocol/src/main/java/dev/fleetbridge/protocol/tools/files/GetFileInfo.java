package dev.fleetbridge.protocol.tools.files;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "get_file_info",
    summary = "Type, size, times, permissions and encoding of a path.",
    scope = Scope.READ,
    effect = Effect.READS)
public record GetFileInfo(@Role(Role.Kind.PATH) String path) implements FileTool.Reading {

  /**
   * Facts about what the path leads to.
   *
   * @param symlink whether the path given is itself a link
   * @param needsApproval whether it is a file that runs later
   */
  public record Result(
      String path,
      EntryType type,
      boolean symlink,
      long size,
      Instant modified,
      Instant accessed,
      String permissions,
      boolean readable,
      boolean writableByPolicy,
      boolean needsApproval,
      @Nullable Boolean binary,
      @Nullable String encoding,
      @Nullable String lineEndings,
      @Nullable Long lineCount)
      implements ToolResult {
    @Override
    public String render() {
      return Json.tree(this).properties().stream()
          .map(fact -> fact.getKey() + "=" + Wording.path(fact.getValue().asText()))
          .collect(joining(" "));
    }
  }
}
