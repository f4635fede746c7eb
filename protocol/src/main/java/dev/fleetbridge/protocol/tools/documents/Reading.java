package dev.fleetbridge.protocol.tools.documents;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.link.Attachment;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What read_document found. A reply that is cut has the arguments that read on in {@code next}. */
public sealed interface Reading extends ToolResult {
  @Override
  default int maxChars() {
    return 2 * ReadDocument.MOST_CHARS;
  }

  /** The arguments that read on from where a reply stopped. */
  record Next(@Nullable String pages, @Nullable String cellRange, @Nullable Integer offset) {}

  /** One page or slide. The note says what its text leaves out. */
  record Page(int page, String text, @Nullable String note) {}

  /** Pages of a PDF, or slides. */
  record Pages(
      String path,
      String type,
      int pageCount,
      @Nullable String title,
      @Nullable String author,
      List<Page> pages,
      boolean truncated,
      @Nullable Next next)
      implements Reading {
    @Override
    public String render() {
      String unit = type.equals("pdf") ? "page" : "slide";
      String facts = Wording.count(pageCount, unit) + named("title", title) + named("by", author);
      var text = firstLine(path, type + ", " + facts, next);
      for (Page page : pages) {
        text.append("\n--- ").append(unit).append(' ').append(page.page()).append(" ---");
        text.append(page.text().isEmpty() ? "" : "\n").append(page.text());
        text.append(page.note() == null ? "" : "\n[" + page.note() + "]");
      }
      return text.toString();
    }
  }

  /** A heading, and the offset that reads from it. */
  record Heading(int level, String text, int offset) {}

  /** A Word file as Markdown. */
  record Prose(
      String path,
      String type,
      @Nullable String title,
      int paragraphs,
      int tables,
      int totalChars,
      List<Heading> outline,
      String content,
      boolean truncated,
      @Nullable Next next)
      implements Reading {
    @Override
    public String render() {
      String facts =
          String.join(
              ", ",
              type,
              Wording.count(paragraphs, "paragraph"),
              Wording.count(tables, "table"),
              Wording.count(totalChars, "character"));
      var text = firstLine(path, facts + named("title", title), next);
      if (truncated && !outline.isEmpty()) { // A whole text shows its headings itself.
        text.append("\n--- outline, with offsets ---");
        for (Heading heading : outline) {
          text.append('\n').append("#".repeat(heading.level())).append(' ').append(heading.text());
          text.append(" @").append(heading.offset());
        }
        text.append("\n--- content ---");
      }
      return text.append('\n').append(content).toString();
    }
  }

  /**
   * Cells as their formats show them.
   *
   * @param range what {@code rows} covers; null if no cell holds anything
   */
  record Cells(
      String path,
      String type,
      List<String> sheets,
      String sheet,
      @Nullable String range,
      boolean formulas,
      List<List<String>> rows,
      List<String> notes,
      boolean truncated,
      @Nullable Next next)
      implements Reading {
    @Override
    public String render() {
      String facts =
          "%s, sheet '%s', %s; sheets: %s"
              .formatted(type, sheet, range == null ? "no cells" : range, Json.tree(sheets));
      var text = firstLine(path, facts, next);
      notes.forEach(note -> text.append("\n[").append(note).append(']'));
      if (range != null) {
        appendGrid(text, CellArea.parse(range));
      }
      return text.toString();
    }

    private void appendGrid(StringBuilder text, CellArea area) {
      text.append('\n');
      for (int column = area.left(); column <= area.right(); column++) {
        text.append('\t').append(CellArea.columnName(column));
      }
      for (int i = 0; i < rows.size(); i++) {
        if (rows.get(i).stream().anyMatch(cell -> !cell.isEmpty())) {
          var line = new StringBuilder().append(area.top() + i + 1);
          rows.get(i).forEach(cell -> line.append('\t').append(oneLine(cell)));
          text.append('\n').append(line.toString().stripTrailing());
        }
      }
    }
  }

  /** A snippet of a page or a block, or the value of a cell. */
  record Match(
      @Nullable Integer page,
      @Nullable Integer block,
      @Nullable Integer offset,
      @Nullable String snippet,
      @Nullable String sheet,
      @Nullable String cell,
      @Nullable String value) {
    public String line() {
      if (value != null) {
        return sheet + "!" + cell + ": " + oneLine(value);
      }
      return (page != null ? "page " + page : "block " + block + " @" + offset) + ": " + snippet;
    }
  }

  /** Where a text occurs. */
  record Matches(
      String path,
      String type,
      String find,
      List<Match> matches,
      List<String> notes,
      boolean truncated,
      @Nullable Next next)
      implements Reading {
    @Override
    public String render() {
      String count = matches.size() + (matches.size() == 1 ? " match" : " matches");
      var text = firstLine(path, type + ", " + count + named("for", find), next);
      notes.forEach(note -> text.append("\n[").append(note).append(']'));
      matches.forEach(match -> text.append('\n').append(match.line()));
      return text.toString();
    }
  }

  /** Which page of a PDF was drawn. */
  record Picture(
      String path, String type, int page, int pageCount, String mimeType, boolean truncated)
      implements Reading {
    @Override
    public String render() {
      return "%s: page %d of %d, %s".formatted(Wording.path(path), page, pageCount, mimeType);
    }
  }

  /** The same with the drawing, which travels as MCP image content. */
  record Shown(@JsonUnwrapped Picture facts, @JsonIgnore Attachment drawing) implements ToolResult {
    @Override
    public String render() {
      return facts.render();
    }

    @Override
    public List<Attachment> images() {
      return List.of(drawing);
    }
  }

  private static StringBuilder firstLine(String path, String facts, @Nullable Next next) {
    var line = new StringBuilder(Wording.path(path)).append(": ").append(facts);
    if (next != null) {
      line.append(". Cut to fit; read on with");
      line.append(next.pages() == null ? "" : " pages=" + next.pages());
      line.append(next.cellRange() == null ? "" : " cell_range=" + next.cellRange());
      line.append(next.offset() == null ? "" : " offset=" + next.offset());
    }
    return line;
  }

  private static String named(String label, @Nullable String text) {
    return text == null || text.isBlank() ? "" : ", " + label + " " + Names.quote(oneLine(text));
  }

  /** A tab or line break in a cell could pose as other cells, so such a cell is quoted as JSON. */
  private static String oneLine(String text) {
    return Wording.path(text);
  }
}
