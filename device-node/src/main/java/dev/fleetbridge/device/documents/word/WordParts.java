package dev.fleetbridge.device.documents.word;

import static dev.fleetbridge.device.documents.office.Packaging.LINKS;
import static dev.fleetbridge.device.documents.office.Packaging.SCHEMAS;
import static dev.fleetbridge.device.documents.office.Packaging.link;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.documents.markdown.Block;
import dev.fleetbridge.device.documents.office.Archive;
import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.device.documents.office.Packaging;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Everything in a new Word file but its body: styles, lists, links, the footer and the page. */
final class WordParts {
  private static final String NAMESPACES =
      "xmlns:w=\"" + SCHEMAS + "wordprocessingml/2006/main\" xmlns:r=\"" + LINKS + "\"";

  private static final String PAGE =
      """
      <w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/>\
      <w:pgMar w:top="1304" w:right="1304" w:bottom="1304" w:left="1304" w:header="680" \
      w:footer="680" w:gutter="0"/></w:sectPr>""";
  private static final String PAGE_NUMBER =
      """
      <w:p><w:pPr><w:pStyle w:val="Footer"/></w:pPr><w:r><w:fldChar w:fldCharType="begin"/></w:r>\
      <w:r><w:instrText>PAGE</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r></w:p>""";

  /** Without it, Word opens the file in compatibility mode. */
  private static final String SETTINGS =
      """
      <w:compat><w:compatSetting w:name="compatibilityMode" \
      w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>""";

  private static final String LEVEL =
      """
      <w:lvl w:ilvl="%d"><w:start w:val="%d"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/>\
      <w:lvlJc w:val="left"/><w:pPr><w:ind w:left="%d" w:hanging="360"/></w:pPr></w:lvl>""";
  private static final int LIST_LEVELS = 9;

  private final Archive archive = new Archive();
  private final Map<Integer, String> lists = new LinkedHashMap<>();
  private final StringBuilder links = new StringBuilder();
  private final StringBuilder types = new StringBuilder();
  private int hyperlinks;

  static int indentOf(int depth) {
    return 120 + 400 * depth;
  }

  /** Each list has a scheme of its own, so that it counts from its own start. */
  void declareList(Block.Marker first, int level) {
    lists.computeIfAbsent(
        first.list(),
        _ ->
            IntStream.range(0, LIST_LEVELS)
                .mapToObj(at -> levelOf(first, at, at == level))
                .collect(joining()));
  }

  private static String levelOf(Block.Marker first, int level, boolean isOwn) {
    Integer start = first.number();
    return start == null
        ? LEVEL.formatted(level, 1, "bullet", level % 2 == 0 ? "•" : "–", indentOf(level + 1))
        : LEVEL.formatted(
            level, isOwn ? start : 1, "decimal", "%" + (level + 1) + ".", indentOf(level + 1));
  }

  String declareLink(String address) {
    String id = "link" + ++hyperlinks;
    links.append(
        link(id, LINKS + "/hyperlink", address).replace("/>", " TargetMode=\"External\"/>"));
    return id;
  }

  byte[] pack(String body, @Nullable String title) throws IOException {
    addWordPart("styles", "styles", styles());
    addWordPart("numbering", "numbering", numbering());
    addWordPart("settings", "settings", SETTINGS);
    addWordPart("footer", "ftr", PAGE_NUMBER);
    addPart(
        "word/document.xml",
        "officedocument.wordprocessingml.document.main",
        "<w:document " + NAMESPACES + "><w:body>" + body + PAGE + "</w:body></w:document>");
    addPart(
        "docProps/core.xml",
        "package.core-properties",
        """
        <cp:coreProperties xmlns:cp="%spackage/2006/metadata/core-properties" \
        xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>%s</dc:title></cp:coreProperties>"""
            .formatted(SCHEMAS, Element.escaped(requireNonNullElse(title, ""))));
    addLinks("word/_rels/document.xml.rels", links.toString());
    addLinks(
        "_rels/.rels",
        link("document", LINKS + "/officeDocument", "word/document.xml")
            + link(
                "core",
                SCHEMAS + "package/2006/relationships/metadata/core-properties",
                "docProps/core.xml"));
    archive.put(Packaging.TYPES_PART, Packaging.types(types.toString()));
    return archive.save();
  }

  private static String styles() throws IOException {
    try (InputStream styles = WordParts.class.getResourceAsStream("styles.xml")) {
      String part = new String(requireNonNull(styles).readAllBytes(), UTF_8);
      return part.substring(part.indexOf("<w:docDefaults>"), part.indexOf("</w:styles>"));
    }
  }

  private String numbering() {
    var xml = new StringBuilder();
    lists.forEach(
        (id, levels) ->
            xml.append(
                "<w:abstractNum w:abstractNumId=\"%d\">%s</w:abstractNum>".formatted(id, levels)));
    lists
        .keySet()
        .forEach(
            id ->
                xml.append(
                    "<w:num w:numId=\"%d\"><w:abstractNumId w:val=\"%d\"/></w:num>"
                        .formatted(id, id)));
    return xml.toString();
  }

  private void addWordPart(String name, String root, String content) {
    links.append(link(name, LINKS + "/" + name, name + ".xml"));
    addPart(
        "word/" + name + ".xml",
        "officedocument.wordprocessingml." + name,
        "<w:" + root + " " + NAMESPACES + ">" + content + "</w:" + root + ">");
  }

  private void addPart(String part, String type, String content) {
    types.append(Packaging.typeOf(part, type));
    archive.put(part, content);
  }

  private void addLinks(String part, String content) {
    archive.put(part, Packaging.links(content));
  }
}
