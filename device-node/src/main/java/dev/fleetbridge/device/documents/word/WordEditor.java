package dev.fleetbridge.device.documents.word;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.documents.formats.Source;
import dev.fleetbridge.device.documents.office.Archive;
import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.device.documents.office.Relationships;
import dev.fleetbridge.device.documents.paging.Finder;
import dev.fleetbridge.device.documents.parser.Answer;
import dev.fleetbridge.device.documents.parser.Task;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.protocol.tools.documents.EditDocument;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** edit_document. Only the parts that hold a match are written anew. */
public final class WordEditor {
  private static final List<String> OTHER_PARTS =
      List.of("header", "footer", "footnotes", "endnotes", "comments");

  private WordEditor() {}

  public static Answer edit(EditDocument call, Source source, Task.Output output)
      throws IOException {
    Archive archive = source.archive();
    String oldText = call.oldText().replace("\r\n", "\n");
    String newText = call.newText().replace("\r\n", "\n");
    var all = new ArrayList<EditableParagraph>();
    int count = 0;
    boolean formattingKept = true;
    for (String part : partsOf(archive)) {
      Element root = archive.readIfPresent(part);
      for (EditableParagraph paragraph : EditableParagraph.allIn(root)) {
        all.add(paragraph);
        List<Integer> starts = paragraph.occurrencesOf(oldText);
        if (!starts.isEmpty()) {
          count += paragraph.isCopy() ? 0 : starts.size();
          formattingKept &= paragraph.replace(starts, oldText, newText);
          archive.put(part, root::writeTo);
        }
      }
    }
    if (count == 0) {
      throw noMatch(source.path(), oldText, all);
    }
    if (count != call.expectedReplacements()) {
      throw new Refusal(
          ErrorCode.MATCH_COUNT,
          "old_text occurs %d times in %s, not %d, so nothing was changed."
              .formatted(count, source.path(), call.expectedReplacements()),
          "Add the words around it, or pass expected_replacements=" + count + ".");
    }
    var result = new EditDocument.Result(output.path(), count, formattingKept, output.changeId());
    return new Answer(result, archive.save());
  }

  private static List<String> partsOf(Archive archive) throws IOException {
    String main = requireNonNull(archive.mainPart());
    Relationships links = Relationships.of(archive, main);
    return Stream.concat(
            Stream.of(main), OTHER_PARTS.stream().flatMap(type -> links.all(type).stream()))
        .distinct()
        .toList();
  }

  private static Refusal noMatch(String path, String oldText, List<EditableParagraph> paragraphs) {
    Pattern loose =
        Pattern.compile(
            Finder.folded(oldText.replaceAll("[*`]|~~|</?su[bp]>|^#+ ", "").strip()),
            Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    String remedy =
        "Give plain text from within one paragraph, without Markdown marks or list numbers.";
    for (EditableParagraph paragraph : paragraphs) {
      Matcher near = loose.matcher(Finder.folded(paragraph.text()));
      if (near.find() && near.end() > near.start()) {
        String text = paragraph.text().substring(near.start(), near.end());
        remedy = "The nearest text is: " + Visible.escape(text);
        break;
      }
    }
    return new Refusal(ErrorCode.NO_MATCH, "old_text does not occur in " + path + ".", remedy);
  }
}
