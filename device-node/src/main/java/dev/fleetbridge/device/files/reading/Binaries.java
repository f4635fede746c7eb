package dev.fleetbridge.device.files.reading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.UnsafeByteOperations;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Attachment;
import dev.fleetbridge.protocol.tools.files.ReadFile;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Files that are not text: pictures are returned, and the rest are pointed elsewhere. */
public final class Binaries {
  /** Model APIs refuse larger pictures. */
  static final int MAX_IMAGE_BYTES = 5 * 1024 * 1024;

  private static final int SIGNATURE_BYTES = 12;
  private static final Pattern DOCUMENT = Pattern.compile("(?is).*\\.(pdf|docx|xls[xm]?|pptx)");

  private Binaries() {}

  /** The refusal to treat a binary file as text. */
  public static Refusal notText(Path path) {
    boolean readable = DOCUMENT.matcher(path.toString()).matches();
    return new Refusal(
        ErrorCode.BINARY_FILE,
        path + " is a binary file, or UTF-16 without a byte order mark.",
        readable
            ? "Use read_document."
            : "Use get_file_info, or run_command with a program that knows the format. If it is"
                + " text, pass its encoding, such as encoding=utf-16le.");
  }

  static ReadFile.Image image(OpenFile file) throws DiskException {
    String type = imageType(new String(file.bytes(0, SIGNATURE_BYTES), ISO_8859_1));
    if (type == null) {
      throw notText(file.path());
    }
    long size = file.opened().size();
    if (size > MAX_IMAGE_BYTES) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "%s is an image of %d bytes; the limit is %d."
              .formatted(file.path(), size, MAX_IMAGE_BYTES),
          "Scale it down with run_command, then read the copy.");
    }
    var data = UnsafeByteOperations.unsafeWrap(file.bytes(0, (int) size));
    var picture = Attachment.newBuilder().setMimeType(type).setData(data).build();
    return new ReadFile.Image(file.path().toString(), type, size, picture);
  }

  private static @Nullable String imageType(String signature) {
    if (signature.startsWith("\211PNG\r\n")) {
      return "image/png";
    }
    if (signature.startsWith("\377\330\377")) {
      return "image/jpeg";
    }
    if (signature.startsWith("GIF87a") || signature.startsWith("GIF89a")) {
      return "image/gif";
    }
    return signature.startsWith("RIFF") && signature.startsWith("WEBP", 8) ? "image/webp" : null;
  }
}
