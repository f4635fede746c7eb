package dev.fleetbridge.policy.files;

import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import java.util.List;
import java.util.stream.Stream;

/** The {@code filesystem} section of device.yaml. */
public record FilesystemPolicy(
    @Doc("Folders that tools may read. A relative path in a call starts at the first.")
        @Default("[]")
        List<String> roots,
    @Doc("Folders that tools may also change.") @Default("[]") List<String> writableRoots,
    @Doc("Globs to hide besides the built-in ones, such as `*.sqlite` or `config/secrets`.")
        @Default("[]")
        List<String> deny,
    @Doc("Globs that stay visible although a deny glob matches, such as `.env.example`.")
        @Default("[]")
        List<String> denyExcept,
    @Doc("What delete_file does.") @Default("trash") Delete delete,
    @Doc("Most bytes of text that one write_file call may send.")
        @Default("8388608")
        @Range(min = 1, max = Limits.MESSAGE_BYTES)
        int maxWriteBytes,
    @Doc("Largest file that can be edited, and most bytes that one patch may load.")
        @Default("16777216")
        @Range(min = 1, max = 1 << 30)
        int maxEditBytes,
    @Doc("Most entries in one listing.") @Default("1000") @Range(min = 1, max = 100_000)
        int maxListEntries,
    @Doc("Most entries in a folder that is deleted or moved.") @Default("200000") @Range(min = 1)
        int maxDeleteEntries,
    @Default("{}") Journal journal,
    @Default("{}") Trash trash) {

  public FilesystemPolicy {
    ConfiguredPaths.requireAbsolute("roots", roots);
    ConfiguredPaths.requireAbsolute("writable_roots", writableRoots);
    deny.forEach(PathGlob::parse);
    denyExcept.forEach(PathGlob::parse);
  }

  /** Every root as it is written, read-only or not. */
  public List<String> allRoots() {
    return Stream.concat(roots.stream(), writableRoots.stream()).distinct().toList();
  }

  /** What becomes of a deleted item. */
  public enum Delete {
    TRASH,
    PERMANENT,
    DISABLED
  }

  /** How much can be undone. Past any bound, the oldest changes are forgotten. */
  public record Journal(
      @Doc("Days for which a change can be undone.") @Default("30") @Range(min = 1, max = 36_500)
          int keepDays,
      @Doc("Most changes kept.") @Default("10000") @Range(min = 1, max = 100_000) int maxChanges,
      @Doc("Most bytes kept.") @Default("1073741824") @Range(min = 1) long maxBytes,
      @Doc("Most bytes saved for one change. A larger change is refused.")
          @Default("268435456")
          @Range(min = 1)
          long maxChangeBytes) {
    /** The most that one change can save, under both limits. */
    public long undoableBytes() {
      return Math.min(maxChangeBytes, maxBytes);
    }
  }

  /** How much each writable root's trash holds. */
  public record Trash(
      @Doc("Days for which a deleted item is kept.") @Default("30") @Range(min = 1, max = 36_500)
          int keepDays,
      @Doc("Most bytes in one trash. A delete that would pass it is refused.")
          @Default("21474836480")
          @Range(min = 1)
          long maxBytes) {}
}
