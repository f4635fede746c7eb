package dev.fleetbridge.device.documents.word;

import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.device.documents.office.Relationships;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Renders the paragraphs and tables of one part. */
final class BlockMarkdown {
  /** Word's own limit. */
  private static final int MAX_COLUMNS = 63;

  private static final String UNREAD =
      "[Embedded content that is not read. Saving the file in Word turns it into text.]";

  /** A block's Markdown. Its heading level is 0 if it is no heading. */
  record Rendered(String text, int headingLevel, boolean isListItem) {}

  private final WordStyles styles;
  private final Numbering numbering;
  private final Relationships links;

  BlockMarkdown(WordStyles styles, Numbering numbering, Relationships links) {
    this.styles = styles;
    this.numbering = numbering;
    this.links = links;
  }

  Rendered render(Element block) {
    return switch (block.name()) {
      case "tbl" -> new Rendered(table(block), 0, false);
      case "altChunk" -> new Rendered(UNREAD, 0, false);
      default -> paragraph(block);
    };
  }

  /** All the blocks within a cell, a note or a text box. */
  String joined(Element container, String separator) {
    var texts = new StringJoiner(separator);
    for (Element block : Runs.blocksIn(container)) {
      String text = render(block).text();
      if (!text.isEmpty()) {
        texts.add(text);
      }
    }
    return texts.toString();
  }

  private Rendered paragraph(Element paragraph) {
    Element properties = paragraph.child("pPr");
    WordStyles.Style style = styles.of(properties);
    Numbering.Label label = Runs.isRemoved(properties) ? null : numbering.next(properties, style);
    String text = InlineMarkdown.of(paragraph, links, box -> joined(box, " "));
    if (text.isBlank()) {
      return new Rendered("", 0, false);
    }
    if (style.name().equals("code") || style.name().contains("preformatted")) {
      return new Rendered("```\n" + text.stripTrailing() + "\n```", 0, false);
    }
    text = (label == null ? "" : label.text() + " ") + text.strip();
    int level = WordStyles.headingLevel(properties, style.headingLevel());
    if (level > 0) {
      return new Rendered("#".repeat(level) + " " + text.replace('\n', ' '), level, false);
    }
    if (label != null) {
      return new Rendered("    ".repeat(label.level()) + text, 0, true);
    }
    return new Rendered(style.name().contains("quot") ? "> " + text : text, 0, false);
  }

  private String table(Element table) {
    List<List<String>> rows =
        Runs.nearest(table, Set.of("tr")).stream().map(this::cellsOf).toList();
    int width = rows.stream().mapToInt(List::size).max().orElse(0);
    var text = new StringJoiner("\n");
    for (int i = 0; i < rows.size() && width > 0; i++) {
      List<String> cells = rows.get(i);
      cells.addAll(Collections.nCopies(width - cells.size(), ""));
      text.add("| " + String.join(" | ", cells) + " |");
      if (i == 0) {
        text.add("|" + " --- |".repeat(width));
      }
    }
    return text.toString();
  }

  /** A merged cell is followed by empty ones, so that later cells stay in their columns. */
  private List<String> cellsOf(Element row) {
    var cells = new ArrayList<>(blanks(row.child("trPr").child("gridBefore").number("val", 0)));
    for (Element cell : Runs.nearest(row, Set.of("tc"))) {
      cells.add(joined(cell, "\n").replace("|", "\\|").replace("\n", "<br>"));
      cells.addAll(blanks(cell.child("tcPr").child("gridSpan").number("val", 1) - 1));
    }
    return cells;
  }

  private static List<String> blanks(int count) {
    return Collections.nCopies(Math.clamp(count, 0, MAX_COLUMNS), "");
  }
}
