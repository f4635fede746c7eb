package dev.fleetbridge.device.documents.formats;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.documents.ReadDocument;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of document, with the names that promise each and the arguments that apply to it. */
public enum Format {
  PDF("a PDF", "pdf", "pages image offset"),
  DOCX("a Word file", "docx docm dotx dotm", "offset"),
  XLSX("an Excel workbook", "xlsx xlsm xltx xltm", "sheet cell_range formulas"),
  XLS("an Excel 97-2003 workbook", "xls", "sheet cell_range formulas"),
  PPTX("a PowerPoint file", "pptx pptm ppsx potx", "pages offset");

  private final String title;
  private final String extensions;
  private final String arguments;

  Format(String title, String extensions, String arguments) {
    this.title = title;
    this.extensions = extensions;
    this.arguments = arguments;
  }

  String title() {
    return title;
  }

  static Optional<Format> promisedBy(String path) {
    return Stream.of(values())
        .filter(format -> List.of(format.extensions.split(" ")).contains(extensionOf(path)))
        .findFirst();
  }

  /** The extension of a file that is about to be made, which must be one of these. */
  public static String requireExtension(String path, String... allowed) {
    if (!List.of(allowed).contains(extensionOf(path))) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "This tool cannot make a file named " + path + ".",
          "End the name in ." + String.join(" or .", allowed) + ".");
    }
    return extensionOf(path);
  }

  /** An argument that was silently ignored would pass the whole file off as the part asked for. */
  public void requireApplicable(ReadDocument call) {
    require("pages", call.pages() != null);
    require("image", call.image());
    require("sheet", call.sheet() != null);
    require("cell_range", call.cellRange() != null);
    require("formulas", call.formulas());
    require("offset", call.skipped() > 0 && call.find() == null);
  }

  private void require(String argument, boolean given) {
    if (given && !arguments.contains(argument)) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "'%s' does not apply to %s.".formatted(argument, title),
          "Use " + arguments.replace(" ", ", ") + " or find.");
    }
  }

  private static String extensionOf(String path) {
    return path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }
}
