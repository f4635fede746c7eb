package dev.fleetbridge.device.documents.pdf;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.pdfbox.contentstream.PDFStreamEngine;
import org.apache.pdfbox.contentstream.operator.DrawObject;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.contentstream.operator.OperatorName;
import org.apache.pdfbox.contentstream.operator.OperatorProcessor;
import org.apache.pdfbox.contentstream.operator.markedcontent.BeginMarkedContentSequence;
import org.apache.pdfbox.contentstream.operator.markedcontent.BeginMarkedContentSequenceWithProperties;
import org.apache.pdfbox.contentstream.operator.markedcontent.EndMarkedContentSequence;
import org.apache.pdfbox.contentstream.operator.state.Concatenate;
import org.apache.pdfbox.contentstream.operator.state.Restore;
import org.apache.pdfbox.contentstream.operator.state.Save;
import org.apache.pdfbox.contentstream.operator.state.SetGraphicsStateParameters;
import org.apache.pdfbox.contentstream.operator.state.SetMatrix;
import org.apache.pdfbox.contentstream.operator.text.BeginText;
import org.apache.pdfbox.contentstream.operator.text.EndText;
import org.apache.pdfbox.contentstream.operator.text.MoveText;
import org.apache.pdfbox.contentstream.operator.text.MoveTextSetLeading;
import org.apache.pdfbox.contentstream.operator.text.NextLine;
import org.apache.pdfbox.contentstream.operator.text.SetCharSpacing;
import org.apache.pdfbox.contentstream.operator.text.SetFontAndSize;
import org.apache.pdfbox.contentstream.operator.text.SetTextHorizontalScaling;
import org.apache.pdfbox.contentstream.operator.text.SetTextLeading;
import org.apache.pdfbox.contentstream.operator.text.SetTextRise;
import org.apache.pdfbox.contentstream.operator.text.SetWordSpacing;
import org.apache.pdfbox.contentstream.operator.text.ShowText;
import org.apache.pdfbox.contentstream.operator.text.ShowTextAdjusted;
import org.apache.pdfbox.contentstream.operator.text.ShowTextLine;
import org.apache.pdfbox.contentstream.operator.text.ShowTextLineAndSpace;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.pdmodel.font.PDSimpleFont;
import org.apache.pdfbox.pdmodel.font.PDType3Font;
import org.apache.pdfbox.util.Matrix;
import org.apache.pdfbox.util.Vector;
import org.jspecify.annotations.Nullable;

/** Runs a page's drawing instructions, and keeps the text that they draw. */
final class PageGlyphs extends PDFStreamEngine {
  private static final String UNKNOWN = "\uFFFD";

  /** A page's phrases in the order drawn, and what they leave out. */
  record Drawn(List<Phrase> phrases, boolean hasPictures, boolean hasUnknownGlyphs) {}

  private final IdentityHashMap<PDFont, Map<Integer, String>> letters = new IdentityHashMap<>();
  private final List<Phrase> phrases = new ArrayList<>();
  private boolean hasPictures;
  private boolean hasUnknownGlyphs;

  /**
   * What the glyphs of a marked span say, where the file states it. The first glyph takes it all.
   */
  private @Nullable String actualText;

  private int markDepth;
  private int actualTextDepth;

  PageGlyphs() {
    Stream.<Function<PDFStreamEngine, OperatorProcessor>>of(
            BeginText::new,
            EndText::new,
            Concatenate::new,
            DrawObject::new,
            Save::new,
            Restore::new,
            SetGraphicsStateParameters::new,
            SetMatrix::new,
            MoveText::new,
            MoveTextSetLeading::new,
            NextLine::new,
            SetCharSpacing::new,
            SetWordSpacing::new,
            SetFontAndSize::new,
            SetTextHorizontalScaling::new,
            SetTextLeading::new,
            SetTextRise::new,
            ShowText::new,
            ShowTextAdjusted::new,
            ShowTextLine::new,
            ShowTextLineAndSpace::new,
            BeginMarkedContentSequence::new,
            BeginMarkedContentSequenceWithProperties::new,
            EndMarkedContentSequence::new)
        .forEach(operator -> addOperator(operator.apply(this)));
  }

  Drawn of(PDPage page) throws IOException {
    phrases.clear();
    letters.clear();
    hasPictures = false;
    hasUnknownGlyphs = false;
    actualText = null;
    processPage(page);
    return new Drawn(List.copyOf(phrases), hasPictures, hasUnknownGlyphs);
  }

  @Override
  protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
    hasPictures |=
        operator.getName().equals(OperatorName.DRAW_OBJECT)
            && !operands.isEmpty()
            && operands.getFirst() instanceof COSName name
            && getResources().isImageXObject(name);
    super.processOperator(operator, operands);
  }

  @Override
  public void beginMarkedContentSequence(COSName tag, @Nullable COSDictionary properties) {
    markDepth++;
    String stated = properties == null ? null : properties.getString(COSName.ACTUAL_TEXT);
    if (stated != null && !stated.isEmpty() && actualText == null) {
      actualText = Directions.asDrawn(stated);
      actualTextDepth = markDepth;
    }
  }

  @Override
  public void endMarkedContentSequence() {
    if (markDepth-- == actualTextDepth) {
      actualText = null;
    }
  }

  @Override
  protected void showGlyph(Matrix at, PDFont font, int code, Vector advance) {
    String text = actualText != null ? actualText : lettersOf(font, code);
    actualText = actualText == null ? null : "";
    boolean vertical = font.isVertical();
    float alongX = vertical ? -at.getShearX() : at.getScaleX();
    float alongY = vertical ? -at.getScaleY() : at.getShearY();
    float scale = (float) Math.sqrt(alongX * alongX + alongY * alongY);
    if (!(scale > 0)) {
      return;
    }
    int degrees =
        alongY == 0 && alongX > 0
            ? 0
            : Math.floorMod(Math.round(Math.toDegrees(Math.atan2(alongY, alongX))), 360);
    float x = (at.getTranslateX() * alongX + at.getTranslateY() * alongY) / scale;
    float y = (at.getTranslateX() * alongY - at.getTranslateY() * alongX) / scale;
    float width = scale * Math.abs(vertical ? advance.getY() : advance.getX());
    float size =
        Math.abs(at.getScaleX() * at.getScaleY() - at.getShearX() * at.getShearY())
            / scale
            * emOf(font);
    if ((phrases.isEmpty() || !phrases.getLast().add(text, degrees, x, y, width, size))
        && !text.isEmpty()) {
      phrases.add(new Phrase(degrees, x, y, size));
      phrases.getLast().add(text, degrees, x, y, width, size);
    }
  }

  /** A Type 3 font may have any unit. TeX's bitmap fonts count in pixels. */
  private static float emOf(PDFont font) {
    PDRectangle box = font instanceof PDType3Font drawn ? drawn.getFontBBox() : null;
    float height = box == null ? 1 : Math.abs(box.getHeight() * font.getFontMatrix().getScaleY());
    return height > 4 ? height : 1;
  }

  private String lettersOf(PDFont font, int code) {
    return letters
        .computeIfAbsent(font, _ -> new HashMap<>())
        .computeIfAbsent(
            code,
            _ -> {
              String text = font.toUnicode(code);
              if (text == null) {
                text =
                    font instanceof PDSimpleFont && code >= ' '
                        ? Character.toString(code)
                        : UNKNOWN;
              }
              hasUnknownGlyphs |= text.equals(UNKNOWN);
              return !text.isEmpty() && text.isBlank() ? " " : Directions.asDrawn(text);
            });
  }
}
