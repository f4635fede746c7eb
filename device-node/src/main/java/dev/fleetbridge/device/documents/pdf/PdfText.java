package dev.fleetbridge.device.documents.pdf;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.documents.formats.Source;
import dev.fleetbridge.device.documents.paging.Pager;
import dev.fleetbridge.protocol.tools.documents.ReadDocument;
import dev.fleetbridge.protocol.tools.documents.Reading;
import java.io.IOException;
import java.util.ArrayList;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.cos.COSString;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDDocumentInformation;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageTree;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotation;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationMarkup;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationWidget;
import org.jspecify.annotations.Nullable;

/** A PDF's text by page, with what was typed into its forms and comments. */
public final class PdfText {
  /** A scan may bear a page number or a stamp as real text. */
  private static final int STAMP_CHARS = 100;

  private PdfText() {}

  public static Reading read(ReadDocument call, Source source) throws IOException {
    StandInFont.use();
    try (PDDocument document = Pdfs.openToRead(source)) {
      var pages = new ArrayList<PDPage>();
      document.getPages().forEach(pages::add);
      PDDocumentInformation about = document.getDocumentInformation();
      var facts =
          new Pager.Facts(source.path(), "pdf", pages.size(), about.getTitle(), about.getAuthor());
      var glyphs = new PageGlyphs();
      return Pager.read(call, facts, number -> pageOf(number, pages.get(number - 1), glyphs));
    }
  }

  private static Reading.Page pageOf(int number, PDPage page, PageGlyphs glyphs)
      throws IOException {
    PageGlyphs.Drawn drawn = glyphs.of(page);
    String text = (ReadingOrder.textOf(drawn.phrases()) + annotationsOf(page)).strip();
    String lack = null;
    if (text.isEmpty()) {
      lack = "This page has no text. It may be a scan.";
    } else if (drawn.hasUnknownGlyphs()) {
      lack = "A font on this page does not say which letters it draws.";
    } else if (drawn.hasPictures() && text.length() < STAMP_CHARS) {
      lack = "This page has a picture and little text.";
    }
    return new Reading.Page(
        number, text, lack == null ? null : lack + " See it with image=true pages=" + number + ".");
  }

  private static String annotationsOf(PDPage page) throws IOException {
    var text = new StringBuilder();
    for (PDAnnotation annotation : page.getAnnotations()) {
      if (annotation instanceof PDAnnotationWidget) {
        String value =
            textOf(PDPageTree.getInheritableAttribute(annotation.getCOSObject(), COSName.V));
        text.append(
            value.isBlank()
                ? ""
                : "\n[Field " + fieldName(annotation.getCOSObject()) + ": " + value + "]");
      } else if (annotation instanceof PDAnnotationMarkup
          && annotation.getContents() != null
          && !annotation.getContents().isBlank()) {
        text.append("\n[Comment: ").append(annotation.getContents()).append(']');
      }
    }
    return text.toString();
  }

  private static String fieldName(COSDictionary widget) {
    COSDictionary parent = widget.getCOSDictionary(COSName.PARENT);
    COSDictionary field = widget.containsKey(COSName.T) || parent == null ? widget : parent;
    return field.getString(COSName.TU, field.getString(COSName.T, ""));
  }

  private static String textOf(@Nullable COSBase value) {
    return switch (value) {
      case COSString text -> text.getString();
      case COSName choice -> choice.getName();
      case COSStream text -> text.toTextString();
      case COSArray choices ->
          choices.toList().stream().map(PdfText::textOf).collect(joining(", "));
      case null, default -> "";
    };
  }
}
