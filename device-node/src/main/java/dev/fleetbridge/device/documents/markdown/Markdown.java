package dev.fleetbridge.device.documents.markdown;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.strikethrough.Strikethrough;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.SourceSpan;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** Reads CommonMark with tables and strikethrough. HTML stays text, and no image is fetched. */
public final class Markdown {
  private static final Parser PARSER =
      Parser.builder()
          .extensions(
              List.of(
                  TablesExtension.create(),
                  // One tilde also stands for "to" and "about", as in 5~10 or 20~30.
                  StrikethroughExtension.builder().requireTwoTildes(true).build()))
          .includeSourceSpans(IncludeSourceSpans.BLOCKS)
          .build();

  /** Word has nine levels of list. Deeper ones are set at the last. */
  private static final int MAX_DEPTH = 9;

  private static final Pattern LINE_BREAK = Pattern.compile("(?i)<br */?>");

  /** A link to a file or a script would run with the trust that its reader has in the document. */
  private static final Pattern WEB_ADDRESS = Pattern.compile("(?i)(https?://|mailto:)\\S+");

  private static final Pattern CELL_BORDER = Pattern.compile("(?<!\\\\)\\|");

  private final String source;
  private final List<Block> blocks = new ArrayList<>();
  private int lists;

  private Markdown(String source) {
    this.source = source;
  }

  public static List<Block> parse(String text) {
    var markdown = new Markdown(text.startsWith("\uFEFF") ? text.substring(1) : text);
    markdown.add(PARSER.parse(markdown.source), 0, false);
    return markdown.blocks;
  }

  private void add(Node node, int depth, boolean quoted) {
    switch (node) {
      case Heading heading -> blocks.add(new Block.Heading(heading.getLevel(), spansIn(node)));
      case Paragraph _ -> blocks.add(new Block.Paragraph(spansIn(node), depth, quoted, null));
      case FencedCodeBlock code -> addCode(code.getLiteral(), depth);
      case IndentedCodeBlock code -> addCode(code.getLiteral(), depth);
      case HtmlBlock html -> addCode(html.getLiteral(), depth);
      case ThematicBreak _ -> blocks.add(new Block.Rule());
      case TableBlock _ -> addTable(node);
      case ListBlock list -> addList(list, Math.min(depth + 1, MAX_DEPTH), quoted);
      default ->
          childrenOf(node)
              .forEach(child -> add(child, depth, quoted || node instanceof BlockQuote));
    }
  }

  private void addCode(String text, int depth) {
    blocks.add(new Block.Code(text.replace("\t", "    ").lines().toList(), depth));
  }

  private void addList(ListBlock list, int depth, boolean quoted) {
    int id = ++lists;
    Integer number = list instanceof OrderedList ordered ? ordered.getMarkerStartNumber() : null;
    for (Node item : childrenOf(list)) {
      List<Node> content = childrenOf(item);
      boolean startsWithText = item.getFirstChild() instanceof Paragraph;
      List<Span> first = startsWithText ? spansIn(content.getFirst()) : List.of();
      blocks.add(new Block.Paragraph(first, depth, quoted, new Block.Marker(id, number)));
      content.stream().skip(startsWithText ? 1 : 0).forEach(child -> add(child, depth, quoted));
      number = number == null ? null : number + 1;
    }
  }

  private void addTable(Node table) {
    List<Node> rows =
        childrenOf(table).stream().flatMap(part -> childrenOf(part).stream()).toList();
    rows.forEach(this::requireWhole);
    blocks.add(
        new Block.Table(
            rows.stream()
                .map(row -> childrenOf(row).stream().map(Markdown::spansIn).toList())
                .toList(),
            childrenOf(rows.getFirst()).stream()
                .map(
                    cell ->
                        requireNonNullElse(
                            ((TableCell) cell).getAlignment(), TableCell.Alignment.LEFT))
                .map(alignment -> Block.Alignment.valueOf(alignment.name()))
                .toList()));
  }

  /** The parser drops the cells that a row has beyond its table's headings. */
  private void requireWhole(Node row) {
    for (SourceSpan line : row.getSourceSpans()) {
      String text =
          source.substring(line.getInputIndex(), line.getInputIndex() + line.getLength()).strip();
      int columns = childrenOf(row).size();
      if (CELL_BORDER
          .splitAsStream(text.startsWith("|") ? text.substring(1) : text)
          .skip(columns)
          .anyMatch(cell -> !cell.isBlank())) {
        throw new Refusal(
            ErrorCode.INVALID_ARGUMENT,
            "Line %d has more cells than the %d of its table, so nothing was written."
                .formatted(line.getLineIndex() + 1, columns),
            "Add a heading for each, or write a bar within a cell as \\|.");
      }
    }
  }

  private static List<Span> spansIn(Node parent) {
    var spans = new ArrayList<Span>();
    addSpans(parent, Span.plain(""), spans);
    return spans;
  }

  private static void addSpans(Node parent, Span style, List<Span> spans) {
    for (Node node : childrenOf(parent)) {
      switch (node) {
        case Text text -> spans.add(style.saying(text.getLiteral()));
        case Code code -> spans.add(style.with(Span.Mark.CODE).saying(code.getLiteral()));
        case SoftLineBreak _ -> spans.add(style.saying(" "));
        case HardLineBreak _ -> spans.add(style.saying("\n"));
        case HtmlInline html ->
            spans.add(style.saying(LINE_BREAK.matcher(html.getLiteral()).replaceAll("\n")));
        case StrongEmphasis _ -> addSpans(node, style.with(Span.Mark.BOLD), spans);
        case Emphasis _ -> addSpans(node, style.with(Span.Mark.ITALIC), spans);
        case Strikethrough _ -> addSpans(node, style.with(Span.Mark.STRUCK), spans);
        case Link link -> addLink(node, link.getDestination(), style, spans);
        case Image image -> {
          spans.add(style.saying("[Image: "));
          addLink(node, image.getDestination(), style, spans);
          spans.add(style.saying("]"));
        }
        default -> addSpans(node, style, spans);
      }
    }
  }

  private static void addLink(Node node, String address, Span style, List<Span> spans) {
    boolean isWeb = WEB_ADDRESS.matcher(address).matches();
    addSpans(node, isWeb ? style.linkedTo(address) : style, spans);
    if (!isWeb && !address.isEmpty() && !address.startsWith("#") && !address.startsWith("data:")) {
      spans.add(style.saying(" (" + address + ")"));
    }
  }

  private static List<Node> childrenOf(Node parent) {
    return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext).toList();
  }
}
