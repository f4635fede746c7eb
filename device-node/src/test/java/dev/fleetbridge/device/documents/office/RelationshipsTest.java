package dev.fleetbridge.device.documents.office;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class RelationshipsTest {
  private static final String SHEET = "xl/worksheets/sheet1.xml";

  private final Archive archive = new Archive();

  @Test
  void a_link_is_added_to_the_list_of_its_part() throws IOException {
    archive.put("xl/_rels/workbook.xml.rels", Packaging.links(""));

    assertThat(withSheet(archive.reopened()).all("worksheet")).containsExactly(SHEET);
  }

  @Test
  void a_part_that_has_lost_its_list_is_refused_and_leaves_nothing_for_the_next_document() {
    assertThatThrownBy(() -> withSheet(archive)).hasMessageContaining("lacks the list");
    assertThat(Element.NONE.children()).isEmpty();
  }

  private static Relationships withSheet(Archive workbook) throws IOException {
    Relationships links = Relationships.of(workbook, "xl/workbook.xml");
    links.add(workbook, "worksheet", SHEET);
    return links;
  }
}
