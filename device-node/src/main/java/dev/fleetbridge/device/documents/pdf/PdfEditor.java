package dev.fleetbridge.device.documents.pdf;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.documents.formats.Faults;
import dev.fleetbridge.device.documents.formats.Format;
import dev.fleetbridge.device.documents.formats.Source;
import dev.fleetbridge.device.documents.paging.PageNumbers;
import dev.fleetbridge.device.documents.parser.Answer;
import dev.fleetbridge.device.documents.parser.Task;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.documents.EditPdf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.multipdf.PDFMergerUtility;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageTree;

/** edit_pdf. Every page number is one of the file as it was. */
public final class PdfEditor {
  private PdfEditor() {}

  /** The second source, if there is one, is inserted. */
  public static Answer edit(EditPdf call, List<Source> sources, Task.Output output)
      throws IOException {
    Source source = sources.getFirst();

    if (output.created()) {
      Format.requireExtension(output.path(), "pdf");
    }
    StandInFont.use();
    try (PDDocument document = open(source);
        PDDocument other = sources.size() > 1 ? open(sources.getLast()) : null) {
      if (source.path().equals(output.path())) {
        requireUnsigned(document, source);
      }
      int before = document.getNumberOfPages();
      BitSet deleted = PageNumbers.toChange(call.deletePages(), before);
      BitSet rotated = PageNumbers.toChange(call.rotatePages(), before);
      rotated.andNot(deleted);
      int at = placeToInsert(call, before);
      if (other != null) {
        new PDFMergerUtility().appendDocument(document, other);
      }
      List<PDPage> pages = standalonePages(document);
      int inserted = pages.size() - before;
      rotated.stream().forEach(number -> turn(pages.get(number - 1), call.rotateDegrees()));
      List<PDPage> gone = deleted.stream().mapToObj(number -> pages.get(number - 1)).toList();
      Collections.rotate(pages.subList(at - 1, pages.size()), inserted);
      pages.removeAll(Set.copyOf(gone));
      arrange(document, pages, gone);
      var result =
          new EditPdf.Result(
              output.path(),
              source.path(),
              before,
              pages.size(),
              gone.size(),
              rotated.cardinality(),
              inserted,
              output.created(),
              output.changeId());
      return new Answer(result, Pdfs.save(document));
    }
  }

  private static PDDocument open(Source source) throws IOException {
    PDDocument document = Pdfs.open(source);
    if (document.isEncrypted()) {
      throw Faults.encrypted(source.path());
    }
    return document;
  }

  private static void requireUnsigned(PDDocument document, Source source) {
    if (!document.getSignatureDictionaries().isEmpty()) {
      throw invalid(
          source.path() + " is signed, and a change would void the signature.",
          "Pass output_path to change a copy.");
    }
  }

  private static int placeToInsert(EditPdf call, int pages) {
    int at = requireNonNullElse(call.insertAt(), pages + 1);
    if (at > pages + 1) {
      throw invalid(
          "'insert_at' is %d, but the file has %d pages.".formatted(at, pages),
          "Leave it out to insert at the end.");
    }
    return at;
  }

  /** Each with what it inherited from its place in the tree of pages. */
  private static List<PDPage> standalonePages(PDDocument document) {
    var pages = new ArrayList<PDPage>();
    for (PDPage page : document.getPages()) {
      for (COSName key :
          List.of(COSName.RESOURCES, COSName.MEDIA_BOX, COSName.CROP_BOX, COSName.ROTATE)) {
        page.getCOSObject()
            .setItem(key, PDPageTree.getInheritableAttribute(page.getCOSObject(), key));
      }
      pages.add(page);
    }
    return pages;
  }

  private static void turn(PDPage page, int degrees) {
    page.setRotation(Math.floorMod(page.getRotation() + degrees % 360, 360));
  }

  private static void arrange(PDDocument document, List<PDPage> pages, List<PDPage> gone)
      throws IOException {
    if (pages.isEmpty()) {
      throw invalid("That would delete every page.", "Use delete_file to remove the file.");
    }
    var tree = new PDPageTree();
    pages.forEach(tree::add);
    document.getDocumentCatalog().getCOSObject().setItem(COSName.PAGES, tree);
    DeletedPages.erase(document, pages, gone);
  }

  private static Refusal invalid(String message, String remedy) {
    return new Refusal(ErrorCode.INVALID_ARGUMENT, message, remedy);
  }
}
