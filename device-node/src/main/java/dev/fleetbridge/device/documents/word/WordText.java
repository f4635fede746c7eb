package dev.fleetbridge.device.documents.word;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.documents.formats.Source;
import dev.fleetbridge.device.documents.office.Archive;
import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.device.documents.office.Relationships;
import dev.fleetbridge.device.documents.office.XmlReader;
import dev.fleetbridge.device.documents.paging.Finder;
import dev.fleetbridge.device.documents.paging.Slice;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.tools.documents.ReadDocument;
import dev.fleetbridge.protocol.tools.documents.Reading;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Word file as Markdown: its body, then its diagrams, headers, footers, notes and comments. */
public final class WordText {
  /** The outline gets this share of a reply that is cut. */
  private static final int OUTLINE_SHARE = 5;

  /** What a heading's marks and offset take in the outline. */
  private static final int HEADING_CHARS = 14;

  private final StringBuilder markdown = new StringBuilder();

  private final List<Reading.Heading> outline = new ArrayList<>();
  private final Archive archive;
  private final Relationships links;
  private final WordStyles styles;
  private final Numbering numbering;
  private final @Nullable Finder finder;
  private int blocks;
  private int paragraphs;
  private int tables;
  private boolean inList;

  private WordText(Archive archive, String main, @Nullable Finder finder) throws IOException {
    this.archive = archive;
    this.finder = finder;
    links = Relationships.of(archive, main);
    styles = new WordStyles(archive.readIfPresent(links.first("styles")));
    numbering = new Numbering(archive.readIfPresent(links.first("numbering")));
  }

  public static Reading read(ReadDocument call, Source source) throws IOException {
    String main = requireNonNull(source.archive().mainPart());
    Finder finder = call.find() == null ? null : new Finder(call);
    var text = new WordText(source.archive(), main, finder);
    text.addBody(source.archive().reader(main));
    text.addParts("diagramData", "Diagram");
    text.addParts("header", "Header");
    text.addParts("footer", "Footer");
    text.addNotes("footnotes");
    text.addNotes("endnotes");
    text.addNotes("comments");
    return finder == null
        ? text.excerpt(call, source.path())
        : finder.result(source.path(), "docx", List.of());
  }

  /** A block at a time, so that only the text of a long document is ever all in memory. */
  private void addBody(XmlReader reader) throws IOException {
    var renderer = new BlockMarkdown(styles, numbering, links);
    reader.root();
    for (Element section = reader.nextChild(); section != null; section = reader.nextChild()) {
      for (Element open = reader.nextChild(); open != null; open = reader.nextChild()) {
        addBlocks(section.kin("body").add(reader.complete(open)), renderer);
      }
    }
  }

  private void addBlocks(Element container, BlockMarkdown renderer) {
    for (Element block : Runs.blocksIn(container)) {
      BlockMarkdown.Rendered rendered = renderer.render(block);
      if (rendered.text().isEmpty()) {
        continue;
      }
      int offset = append(block, rendered.text(), rendered.isListItem());
      if (rendered.headingLevel() > 0) {
        String title = Runs.plainText(block).strip().replace('\n', ' ');
        outline.add(new Reading.Heading(rendered.headingLevel(), title, offset));
      }
      tables += block.is("tbl") ? 1 : 0;
      paragraphs += block.is("tbl") ? 0 : 1;
    }
  }

  private void addParts(String type, String label) throws IOException {
    var seen = new HashSet<String>();
    for (String part : links.all(type)) {
      Element content = archive.readIfPresent(part);
      String text = rendererOf(part).joined(content, "\n");
      if (!text.isEmpty() && seen.add(text)) {
        append(content, "[" + label + "] " + text, false);
      }
    }
  }

  private void addNotes(String type) throws IOException {
    for (String part : links.all(type)) {
      BlockMarkdown renderer = rendererOf(part);
      for (Element note : archive.readIfPresent(part).children()) {
        String text = renderer.joined(note, "\n    ");
        if (!text.isEmpty()) {
          String author = note.attribute("author");
          append(
              note,
              InlineMarkdown.noteLabel(note)
                  + ": "
                  + (author.isEmpty() ? "" : author + ": ")
                  + text,
              false);
        }
      }
    }
  }

  private BlockMarkdown rendererOf(String part) throws IOException {
    return new BlockMarkdown(styles, numbering, Relationships.of(archive, part));
  }

  private int append(Element element, String text, boolean isListItem) {
    if (!markdown.isEmpty()) {
      markdown.append(isListItem && inList ? "\n" : "\n\n");
    }
    inList = isListItem;
    int offset = markdown.length();
    int number = ++blocks;
    if (finder != null) {
      finder.search(
          Runs.plainText(element).strip(),
          snippet -> new Reading.Match(null, number, offset, snippet, null, null, null));
    }
    markdown.append(text);
    return offset;
  }

  private Reading excerpt(ReadDocument call, String path) throws IOException {
    boolean fits = markdown.length() - call.skipped() <= call.room();
    List<Reading.Heading> shown =
        outlineWithin(fits ? Limits.REPLY_CHARS : call.room() / OUTLINE_SHARE, call.skipped());
    Slice slice =
        Slice.of(markdown.toString(), call.skipped(), call.room() - (fits ? 0 : costOf(shown)));
    var next = slice.next() == null ? null : new Reading.Next(null, null, slice.next());
    return new Reading.Prose(
        path,
        "docx",
        archive.property("title"),
        paragraphs,
        tables,
        markdown.length(),
        shown,
        slice.text(),
        next != null,
        next);
  }

  /** Only a read from the start has one. It loses its deepest levels, and then its end, to fit. */
  private List<Reading.Heading> outlineWithin(int room, int offset) {
    var kept = new ArrayList<>(offset == 0 ? outline : List.of());
    for (int level = WordStyles.DEEPEST_HEADING; level > 1 && costOf(kept) > room; level--) {
      int dropped = level;
      kept.removeIf(heading -> heading.level() == dropped);
    }
    for (int cost = costOf(kept); cost > room; ) {
      cost -= costOf(List.of(kept.removeLast()));
    }
    return kept;
  }

  private static int costOf(List<Reading.Heading> headings) {
    return headings.stream().mapToInt(heading -> heading.text().length() + HEADING_CHARS).sum();
  }
}
