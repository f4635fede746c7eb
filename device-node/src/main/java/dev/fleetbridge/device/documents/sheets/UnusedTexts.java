package dev.fleetbridge.device.documents.sheets;

import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.device.documents.office.XmlReader;
import java.io.IOException;
import java.io.Writer;
import java.util.BitSet;
import java.util.List;

/** Cells name their texts by number in one shared list, where a text outlasts its last cell. */
final class UnusedTexts {
  private UnusedTexts() {}

  /** Empties them. They keep their places, so that no sheet has to be numbered anew. */
  static void erase(XlsxBook book) throws IOException {
    String part = book.textsPart();
    if (part != null) {
      BitSet used = usedIn(book);
      book.archive().put(part, xml -> copy(book.archive().reader(part), used, xml));
    }
  }

  private static BitSet usedIn(XlsxBook book) throws IOException {
    var used = new BitSet();
    for (int sheet = 0; sheet < book.tabs().size(); sheet++) {
      // A sheet of macros has cells too, and a module of an old workbook has no part.
      if (book.archive().has(book.partOf(sheet))) {
        XmlReader reader = book.archive().reader(book.partOf(sheet));
        reader.root();
        reader.skipAllBut(
            "c",
            (cell, _) -> {
              String index = cell.child("v").text().strip();
              if (cell.attribute("t").equals("s") && !index.isEmpty()) {
                used.set(Integer.parseInt(index));
              }
            });
      }
    }
    return used;
  }

  private static void copy(XmlReader reader, BitSet used, Writer xml) throws IOException {
    Element root = reader.root().unset("count").unset("uniqueCount");
    root.writeStart(xml);
    int index = 0;
    for (Element item = reader.nextChild(); item != null; item = reader.nextChild()) {
      reader.complete(item);
      if (item.is("si") && !used.get(index++)) {
        item.withChildren(List.of(item.kin("t")));
      }
      item.writeTo(xml);
    }
    root.writeEnd(xml);
  }
}
