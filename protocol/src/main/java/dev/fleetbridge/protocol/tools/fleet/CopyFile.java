package dev.fleetbridge.protocol.tools.fleet;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.files.EntryType;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The gateway carries the bytes. The destination gets this call, and holds its result. */
@Tool(
    name = "copy_file",
    summary = "Copy a file or folder of any size between devices, or on one. Can be undone.",
    scope = Scope.WRITE,
    effect = Effect.DESTROYS,
    onGateway = true)
public record CopyFile(
    @Role(Role.Kind.NAME) @Nullable String sourceDevice,
    @Role(Role.Kind.PATH) String source,
    @Role(Role.Kind.NAME) @Nullable String destinationDevice,
    @Doc("The copy's path, or its folder if it ends in /.") @Role(Role.Kind.PATH)
        String destination,
    @Doc("Replace it. Folders are not merged.") @Default("false") boolean overwrite)
    implements FleetTool, CopyEnd {

  public CopyFile between(String from, String to) {
    return new CopyFile(from, source, to, destination, overwrite);
  }

  /** The copy's own path. Its name comes from the caller, never from the source device. */
  public String target() {
    if (!destination.endsWith("/")) {
      return destination;
    }
    String name =
        Pattern.compile("[/\\\\]").splitAsStream(source).reduce((_, last) -> last).orElse("");
    if (Set.of("", ".", "..", "~").contains(name)) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          Names.quote(source) + " does not end in a name that the copy could take.",
          "Give the copy's whole path as the destination, with no / at the end.");
    }
    return destination + name;
  }

  /**
   * What arrived.
   *
   * @param sha256 of a file's bytes, or of a folder's listing and then its files
   * @param leftOut the first few things that were not copied, each with its reason
   */
  public record Result(
      String destination,
      EntryType type,
      int files,
      long bytes,
      String sha256,
      boolean replaced,
      int leftOutCount,
      List<String> leftOut,
      String changeId)
      implements ToolResult {
    @Override
    public String render() {
      return "Copied %d file%s, %d bytes, %s %s. sha256=%s change_id=%s"
              .formatted(
                  files,
                  files == 1 ? "" : "s",
                  bytes,
                  replaced ? "over" : "to",
                  Visible.escape(destination),
                  sha256,
                  changeId)
          + (leftOutCount == 0 ? "" : "\nLeft out: " + leftOutCount)
          + leftOut.stream().map(line -> "\n" + Visible.escape(line)).collect(joining())
          + (leftOutCount > leftOut.size()
              ? "\n[and " + (leftOutCount - leftOut.size()) + " more]"
              : "");
    }
  }
}
