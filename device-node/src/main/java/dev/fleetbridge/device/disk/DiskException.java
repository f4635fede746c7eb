package dev.fleetbridge.device.disk;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;

/** A failed file operation, in the same terms on every platform. */
public final class DiskException extends IOException {
  private static final long serialVersionUID = 1;

  /** Why it failed. */
  public enum Reason {
    MISSING(ErrorCode.NOT_FOUND, "does not exist", "Check the path with list_directory."),
    EXISTS(ErrorCode.ALREADY_EXISTS, "already exists", "Choose another name, or move it away."),
    LINK(ErrorCode.CONFLICT, "became a link while it was being opened", "Try again."),
    NOT_A_FOLDER(
        ErrorCode.NOT_A_DIRECTORY,
        "is not a folder, or lies below something that is not",
        "Check the path with get_file_info."),
    IS_A_FOLDER(ErrorCode.NOT_A_FILE, "is a folder", "Use list_directory, or name a file in it."),
    SPECIAL(ErrorCode.NOT_A_FILE, "is a FIFO, socket or device", "Name a regular file."),
    NOT_EMPTY(ErrorCode.NOT_EMPTY, "is not empty", "Look at it with list_directory."),
    FORBIDDEN(
        ErrorCode.PERMISSION_DENIED,
        "is not open to the device's OS user for this",
        "Its owner can change the permissions of it or its folder."),
    READ_ONLY(ErrorCode.READ_ONLY, "is on a read-only file system", "Choose another place."),
    FULL(ErrorCode.DISK_FULL, "does not fit on the disk", "Free some space, then try again."),
    NAME_TOO_LONG(ErrorCode.INVALID_ARGUMENT, "has too long a name", "Use at most 255 bytes."),
    OTHER_FILE_SYSTEM(ErrorCode.IO_ERROR, "is on another file system", "Copy it instead."),
    OTHER(ErrorCode.IO_ERROR, "could not be used", "Check the disk, then try again.");

    private final ErrorCode code;
    private final String what;
    private final String remedy;

    Reason(ErrorCode code, String what, String remedy) {
      this.code = code;
      this.what = what;
      this.remedy = remedy;
    }
  }

  private final Reason reason;

  public DiskException(Reason reason, Path path) {
    this(reason, path, "");
  }

  DiskException(Reason reason, Path path, String detail) {
    super(path + " " + reason.what + (detail.isEmpty() ? "." : " (" + detail + ")."));
    this.reason = reason;
  }

  /** The same failure as the JDK reported for this path. */
  public static DiskException of(IOException failure, Path path) {
    if (failure instanceof DiskException known) {
      return known;
    }
    Reason reason = reasonOf(failure);
    return new DiskException(reason, path, reason == Reason.OTHER ? failure.toString() : "");
  }

  /** The JDK has no types for the last few, only the OS's own words. */
  private static Reason reasonOf(IOException failure) {
    String words =
        String.valueOf(
            failure instanceof FileSystemException named
                ? named.getReason()
                : failure.getMessage());
    return switch (failure) {
      case NoSuchFileException _ -> Reason.MISSING;
      case FileAlreadyExistsException _ -> Reason.EXISTS;
      case NotDirectoryException _ -> Reason.NOT_A_FOLDER;
      case DirectoryNotEmptyException _ -> Reason.NOT_EMPTY;
      case AccessDeniedException _ -> Reason.FORBIDDEN;
      case AtomicMoveNotSupportedException _ -> Reason.OTHER_FILE_SYSTEM;
      case IOException _ when words.matches(".*(No space left|not enough space).*") -> Reason.FULL;
      case IOException _ when words.contains("levels of symbolic links") -> Reason.LINK;
      case IOException _ when words.contains("Operation not permitted") -> Reason.FORBIDDEN;
      case IOException _ when words.contains("name too long") -> Reason.NAME_TOO_LONG;
      default -> Reason.OTHER;
    };
  }

  public Reason reason() {
    return reason;
  }

  public Problem problem() {
    return new Problem(reason.code, String.valueOf(getMessage()), reason.remedy);
  }
}
