package dev.fleetbridge.device.documents.pdf;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.documents.formats.Source;
import dev.fleetbridge.device.documents.paging.PageNumbers;
import dev.fleetbridge.device.documents.parser.Answer;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.documents.ReadDocument;
import dev.fleetbridge.protocol.tools.documents.Reading;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import javax.imageio.ImageIO;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.filter.MissingImageReaderException;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.apache.pdfbox.rendering.PageDrawer;
import org.apache.pdfbox.rendering.PageDrawerParameters;

/** Draws one page, for a model to look at. */
public final class PdfPicture {
  /** Models scale a larger picture down to about this. */
  private static final float LONGEST_SIDE = 1568;

  /** Past this it is a scan or a photograph, which JPEG keeps far smaller. */
  private static final int PNG_BYTES = 600_000;

  private PdfPicture() {}

  public static Answer draw(ReadDocument call, Source source) throws IOException {
    StandInFont.useInstalledFonts();
    ImageIO.setUseCache(false);
    try (PDDocument document = Pdfs.openToRead(source)) {
      int count = document.getNumberOfPages();
      BitSet chosen = PageNumbers.toRead(requireNonNullElse(call.pages(), "1"), count);
      if (chosen.cardinality() != 1) {
        throw new Refusal(
            ErrorCode.INVALID_ARGUMENT,
            "One call draws one page.",
            "Pass pages=" + chosen.nextSetBit(0) + ".");
      }
      int number = chosen.nextSetBit(0);
      PDRectangle box = document.getPage(number - 1).getCropBox();
      BufferedImage picture =
          new Renderer(document)
              .renderImage(number - 1, LONGEST_SIDE / Math.max(box.getWidth(), box.getHeight()));
      byte[] png = encoded(picture, "png");
      String type = png.length <= PNG_BYTES ? "png" : "jpeg";
      return new Answer(
          new Reading.Picture(source.path(), "pdf", number, count, "image/" + type, false),
          type.equals("png") ? png : encoded(picture, type));
    }
  }

  private static byte[] encoded(BufferedImage picture, String type) throws IOException {
    var bytes = new ByteArrayOutputStream();
    ImageIO.write(picture, type, bytes);
    return bytes.toByteArray();
  }

  /** The library's own leaves out a picture that it cannot decode, so a scan would look blank. */
  private static final class Renderer extends PDFRenderer {
    Renderer(PDDocument document) {
      super(document);
      setSubsamplingAllowed(true);
    }

    @Override
    protected PageDrawer createPageDrawer(PageDrawerParameters parameters) throws IOException {
      return new PageDrawer(parameters) {
        @Override
        protected void operatorException(
            Operator operator, List<COSBase> operands, IOException failure) throws IOException {
          if (failure instanceof MissingImageReaderException) {
            throw new Refusal(
                ErrorCode.UNSUPPORTED,
                "This page holds a JPEG 2000 picture, which cannot be drawn here.",
                "Convert the page with a program such as pdftoppm, then use read_file.");
          }
          super.operatorException(operator, operands, failure);
        }
      };
    }
  }
}
