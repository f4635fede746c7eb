package dev.fleetbridge.device.documents.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fleetbridge.device.documents.office.Archive;
import dev.fleetbridge.policy.documents.DocumentPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Map;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.jspecify.annotations.Nullable;

/** The bytes of one document. Its content says what it is, and its name must not say otherwise. */
public final class Source {
  /** Readers accept this much of other bytes before a PDF's header. */
  private static final int HEAD_BYTES = 1024;

  private final String path;
  private final byte[] bytes;
  private final DocumentPolicy policy;
  private @Nullable Archive archive;

  public Source(String path, byte[] bytes, DocumentPolicy policy) {
    this.path = path;
    this.bytes = bytes;
    this.policy = policy;
  }

  public String path() {
    return path;
  }

  public byte[] bytes() {
    return bytes;
  }

  public Archive archive() {
    if (archive == null) {
      archive = new Archive(path, bytes, policy.maxUnzippedBytes());
    }
    return archive;
  }

  public Format format() throws IOException {
    Format found = detect();
    if (Format.promisedBy(path).orElse(found) != found) {
      throw new Refusal(
          ErrorCode.INVALID_DOCUMENT,
          "%s is %s, whatever its name says.".formatted(path, found.title()),
          "Rename it to end in ." + Names.of(found) + ".");
    }
    return found;
  }

  /** This, if it is of the one format that a tool can change. */
  public Source as(Format wanted) throws IOException {
    if (format() != wanted) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "%s is %s, which this tool cannot change.".formatted(path, format().title()),
          "It takes ." + Names.of(wanted) + " files.");
    }
    return this;
  }

  private Format detect() throws IOException {
    String head = new String(bytes, 0, Math.min(bytes.length, HEAD_BYTES), ISO_8859_1);
    if (head.startsWith("PK\3\4")) {
      return zipped();
    }
    if (head.startsWith("\320\317\21\340")) {
      return compound();
    }
    if (head.contains("%PDF-")) {
      return Format.PDF;
    }
    throw other(
        bytes.length == 0 ? "is empty" : "is no PDF, Word, Excel or PowerPoint file",
        "If it holds text, such as CSV, HTML or RTF, use read_file.");
  }

  private Format zipped() throws IOException {
    String main = archive().mainPart();
    if (main != null && main.endsWith(".xml")) {
      String root = archive().reader(main).root().name();
      Format format =
          Map.of("document", Format.DOCX, "workbook", Format.XLSX, "presentation", Format.PPTX)
              .get(root);
      if (format != null) {
        return format;
      }
    }
    throw other(
        "is a zip archive of another kind, such as OpenDocument or .xlsb",
        "Save it as .docx, .xlsx, .pptx or .pdf.");
  }

  private Format compound() throws IOException {
    try (var storage = new POIFSFileSystem(new ByteArrayInputStream(bytes))) {
      if (storage.getRoot().hasEntryCaseInsensitive("EncryptedPackage")) {
        throw Faults.encrypted(path);
      }
      if (storage.getRoot().hasEntryCaseInsensitive("Workbook")) {
        return Format.XLS;
      }
    }
    throw other(
        "is in an old Office format, such as .doc or .ppt",
        "Save it as .docx, .xlsx, .pptx or .pdf.");
  }

  private Refusal other(String what, String remedy) {
    return new Refusal(ErrorCode.INVALID_DOCUMENT, path + " " + what + ".", remedy);
  }
}
