package dev.fleetbridge.device.documents.word;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.documents.office.Element;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class EditableParagraphTest {
  @Property(tries = 500, seed = "3")
  void an_edit_gives_the_same_text_however_the_runs_are_split(
      @ForAll @Size(max = 8) List<@Chars({'a', 'b', ' ', '\t'}) @StringLength(max = 4) String> runs,
      @ForAll @Chars({'a', 'b', ' ', '\t'}) @StringLength(min = 1, max = 3) String oldText,
      @ForAll @Chars({'a', 'c', ' ', '\t'}) @StringLength(max = 4) String newText) {
    var paragraph = new Element("w", "p");
    for (String text : runs) {
      paragraph.add(paragraph.kin("r").withChildren(Runs.contentOf(text, paragraph)));
    }
    Element body = new Element("w", "body").add(paragraph);
    EditableParagraph edited = EditableParagraph.allIn(body).getFirst();

    edited.replace(edited.occurrencesOf(oldText), oldText, newText);

    assertThat(EditableParagraph.allIn(body).getFirst().text())
        .isEqualTo(String.join("", runs).replace(oldText, newText));
  }
}
