package dev.fleetbridge.device.ignore;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.text.Encoding;

/**
 * Reads a folder's ignore files. Like git, it follows no link and passes over what it cannot read.
 */
public final class IgnoreFiles {
  public static final String GITIGNORE = ".gitignore";
  public static final String GIT = ".git";

  private IgnoreFiles() {}

  public static IgnoreRules.Sources read(Folder folder) throws DiskException {
    return read(folder, folder.stat(GITIGNORE) != null, folder.stat(GIT) != null);
  }

  /** For a caller that already knows which of the two names the folder holds. */
  public static IgnoreRules.Sources read(Folder folder, boolean hasGitignore, boolean hasGit) {
    return new IgnoreRules.Sources(
        hasGitignore ? text(folder, GITIGNORE) : "",
        hasGit,
        hasGit ? text(folder, GIT + "/info/exclude") : "");
  }

  private static String text(Folder folder, String relative) {
    try (OpenFile file = folder.file(relative)) {
      long size = file.opened().size();
      byte[] bytes = file.bytes(0, size > IgnoreRules.MAX_FILE_BYTES ? 0 : (int) size);
      return requireNonNullElse(Encoding.textOf(bytes), "");
    } catch (DiskException unreadable) {
      return "";
    }
  }
}
