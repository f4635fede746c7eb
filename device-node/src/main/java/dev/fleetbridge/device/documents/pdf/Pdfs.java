package dev.fleetbridge.device.documents.pdf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fleetbridge.device.documents.formats.Faults;
import dev.fleetbridge.device.documents.formats.Format;
import dev.fleetbridge.device.documents.formats.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.encryption.AccessPermission;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;

/** Opens and saves PDF files. */
public final class Pdfs {
  private static final String END = "%%EOF";

  private Pdfs() {}

  static PDDocument open(Source source) throws IOException {
    requireWhole(source.as(Format.PDF));
    try {
      return Loader.loadPDF(source.bytes());
    } catch (InvalidPasswordException locked) {
      throw Faults.encrypted(source.path());
    } catch (IOException unreadable) {
      throw Faults.damaged(source.path(), unreadable);
    }
  }

  /** One that any viewer opens without a password is read, unless it forbids taking its text. */
  static PDDocument openToRead(Source source) throws IOException {
    PDDocument document = open(source);
    AccessPermission allowed = document.getCurrentAccessPermission();
    if (!allowed.canExtractContent() && !allowed.canExtractForAccessibility()) {
      throw Faults.encrypted(source.path());
    }
    return document;
  }

  public static byte[] save(PDDocument document) throws IOException {
    var bytes = new ByteArrayOutputStream();
    document.save(bytes);
    return bytes.toByteArray();
  }

  /** The library would repair a file that is cut short, and pass off what is left as all of it. */
  private static void requireWhole(Source source) {
    byte[] bytes = source.bytes();
    for (int at = bytes.length - 1; at >= 0 && !has(bytes, at, " 0 obj"); at--) {
      if (has(bytes, at, END)) {
        return;
      }
    }
    throw Faults.damaged(source.path(), "it is cut short");
  }

  private static boolean has(byte[] bytes, int at, String word) {
    return bytes[at] == word.charAt(0)
        && new String(bytes, at, Math.min(word.length(), bytes.length - at), ISO_8859_1)
            .equals(word);
  }
}
