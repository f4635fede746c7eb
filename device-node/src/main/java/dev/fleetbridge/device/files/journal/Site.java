package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.DiskException.Reason;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

/**
 * Where the steps of one change reach the disk.
 *
 * @param temporaryName what this change calls its unfinished files, so that recovery finds them
 */
record Site(Roots roots, String temporaryName, int maxEntries) {

  private static final Set<Reason> NOT_THERE =
      Set.of(
          Reason.MISSING,
          Reason.LINK,
          Reason.NOT_A_FOLDER,
          Reason.IS_A_FOLDER,
          Reason.SPECIAL,
          Reason.NAME_TOO_LONG);

  Folder folderOf(String path) throws DiskException {
    return roots.open(roots.recorded(Path.of(path)).parent());
  }

  static String nameOf(String path) {
    return String.valueOf(Path.of(path).getFileName());
  }

  /** A look at a folder's entry. */
  interface Test {
    boolean holds(Folder folder, String name) throws IOException;
  }

  /** Whether the test holds. It does not where the folder has gone or become something else. */
  boolean finds(String path, Test test) throws IOException {
    try (Folder folder = folderOf(path)) {
      return test.holds(folder, nameOf(path));
    } catch (DiskException e) {
      if (NOT_THERE.contains(e.reason())) {
        return false;
      }
      throw e;
    }
  }

  boolean isFree(String path) throws IOException {
    return finds(path, (folder, name) -> folder.stat(name) == null);
  }

  static Refusal changedMeanwhile(String path) {
    return new Refusal(
        ErrorCode.CONFLICT,
        path + " was changed by something else, so nothing was done.",
        "Read it again, then make the change on what is there now.");
  }
}
