package dev.fleetbridge.device.documents.parser;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.documents.formats.Faults;
import dev.fleetbridge.device.documents.formats.Format;
import dev.fleetbridge.device.documents.formats.Source;
import dev.fleetbridge.device.documents.markdown.Block;
import dev.fleetbridge.device.documents.markdown.Markdown;
import dev.fleetbridge.device.documents.office.Slides;
import dev.fleetbridge.device.documents.pdf.PdfEditor;
import dev.fleetbridge.device.documents.pdf.PdfPicture;
import dev.fleetbridge.device.documents.pdf.PdfText;
import dev.fleetbridge.device.documents.sheets.SheetText;
import dev.fleetbridge.device.documents.sheets.SheetWriter;
import dev.fleetbridge.device.documents.typesetting.PdfWriter;
import dev.fleetbridge.device.documents.word.WordEditor;
import dev.fleetbridge.device.documents.word.WordText;
import dev.fleetbridge.device.documents.word.WordWriter;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.documents.DocumentTool;
import dev.fleetbridge.protocol.tools.documents.EditDocument;
import dev.fleetbridge.protocol.tools.documents.EditPdf;
import dev.fleetbridge.protocol.tools.documents.ReadDocument;
import dev.fleetbridge.protocol.tools.documents.WriteDocument;
import dev.fleetbridge.protocol.tools.documents.WriteSpreadsheet;
import java.awt.AWTError;
import java.io.IOException;
import java.util.List;

/** What each tool does with bytes. This and all that it calls run only in a parser process. */
final class Operations {
  private Operations() {}

  /** Every failure comes out as a {@link Refusal}. */
  static Answer perform(Task task, List<Source> sources) {
    try {
      return switch (task.call()) {
        case ReadDocument call -> read(call, sources.getFirst());
        case DocumentTool.Changing call -> {
          Answer answer = change(call, sources, requireNonNull(task.output()));
          Faults.requireWithin(task.policy(), "The result", answer.bytes().length);
          yield answer;
        }
      };
    } catch (Refusal refusal) {
      throw refusal;
    } catch (IOException | RuntimeException | StackOverflowError failure) {
      throw sources.isEmpty()
          ? Faults.unwritable(task.subject(), failure)
          : Faults.damaged(String.join(" or ", task.inputs()), failure);
    } catch (LinkageError | AWTError | InternalError missing) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "This device's Java lacks a part that the call needs: " + missing,
          "Its owner can install FreeType and fontconfig, or a full Java runtime.");
    }
  }

  private static Answer read(ReadDocument call, Source source) throws IOException {
    Format format = source.format();
    format.requireApplicable(call);
    return switch (format) {
      case PDF ->
          call.image() ? PdfPicture.draw(call, source) : new Answer(PdfText.read(call, source));
      case DOCX -> new Answer(WordText.read(call, source));
      case PPTX -> new Answer(Slides.read(call, source));
      case XLSX, XLS -> new Answer(SheetText.read(call, source, format));
    };
  }

  private static Answer change(
      DocumentTool.Changing change, List<Source> sources, Task.Output output) throws IOException {
    return switch (change) {
      case WriteDocument call -> write(call, output);
      case EditDocument call -> WordEditor.edit(call, sources.getFirst().as(Format.DOCX), output);
      case EditPdf call -> PdfEditor.edit(call, sources, output);
      case WriteSpreadsheet call ->
          SheetWriter.write(
              call, sources.isEmpty() ? null : sources.getFirst().as(Format.XLSX), output);
    };
  }

  private static Answer write(WriteDocument call, Task.Output output) throws IOException {
    String type = Format.requireExtension(output.path(), "docx", "pdf");
    List<Block> blocks = Markdown.parse(call.content());
    PdfWriter.Written pdf = type.equals("pdf") ? PdfWriter.write(blocks, call.title()) : null;
    byte[] bytes = pdf != null ? pdf.bytes() : WordWriter.write(blocks, call.title());
    return new Answer(
        new WriteDocument.Result(
            output.path(),
            type,
            bytes.length,
            blocks.size(),
            output.created(),
            pdf == null ? null : pdf.fonts(),
            output.changeId()),
        bytes);
  }
}
