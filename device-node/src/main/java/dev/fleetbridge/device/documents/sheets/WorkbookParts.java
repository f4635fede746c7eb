package dev.fleetbridge.device.documents.sheets;

import static dev.fleetbridge.device.documents.office.Packaging.SCHEMAS;
import static dev.fleetbridge.device.documents.office.Packaging.TYPES_PART;
import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.documents.office.Archive;
import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.device.documents.office.Packaging;
import dev.fleetbridge.device.documents.office.Relationships;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.util.NavigableMap;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Changes to a workbook's own part: its list of sheets, and when it is calculated. */
final class WorkbookParts {
  private static final String WORKSHEET =
      "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml";
  private static final Pattern SHEET_NAME =
      Pattern.compile("(?!')[^\\\\/?*\\[\\]:\\p{Cntrl}]{1,31}(?<!')");

  /**
   * Older than any Excel. It tells our request to calculate from one that comes with placeholders.
   */
  private static final String NO_ENGINE = "1";

  /** What must come before calcPr. */
  private static final Set<String> EARLIER =
      Set.of("sheets", "functionGroups", "externalReferences", "definedNames");

  private static final String STYLES =
      """
      <styleSheet xmlns="%sspreadsheetml/2006/main"><fonts count="1"><font><sz val="11"/>\
      <name val="Calibri"/></font></fonts><fills count="2"><fill><patternFill patternType="none"/></fill>\
      <fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>\
      <cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="1"><xf xfId="0"/></cellXfs>\
      <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""
          .formatted(SCHEMAS);

  private final Archive archive;
  private final String main;
  private final Element root;
  private final Element types;
  private final Relationships links;

  WorkbookParts(Archive archive) throws IOException {
    this.archive = archive;
    main = requireNonNull(archive.mainPart());
    root = archive.read(main);
    types = archive.read(TYPES_PART);
    links = Relationships.of(archive, main);
    archive.put(main, root::writeTo);
    archive.put(TYPES_PART, types::writeTo);
  }

  /** A workbook that has no sheet yet. */
  static Archive blank() throws IOException {
    var archive = new Archive();
    archive.put(
        TYPES_PART,
        Packaging.types(
            Packaging.typeOf("xl/workbook.xml", "officedocument.spreadsheetml.sheet.main")
                + Packaging.typeOf("xl/styles.xml", "officedocument.spreadsheetml.styles")));
    archive.put("_rels/.rels", onlyLink("officeDocument", "xl/workbook.xml"));
    archive.put("xl/_rels/workbook.xml.rels", onlyLink("styles", "styles.xml"));
    archive.put(
        "xl/workbook.xml",
        "<workbook xmlns=\"" + SCHEMAS + "spreadsheetml/2006/main\"><sheets/></workbook>");
    archive.put("xl/styles.xml", STYLES);
    return archive.reopened();
  }

  private static String onlyLink(String type, String target) {
    return Packaging.links(Packaging.link("rId1", Packaging.LINKS + "/" + type, target));
  }

  /** Adds it at the end. The widths are by column, counted from 0. */
  void addSheet(String name, NavigableMap<Integer, Integer> widths) {
    if (!SHEET_NAME.matcher(name).matches()) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "Excel allows no sheet named " + Names.quote(name) + ".",
          "Use 1 to 31 characters, none of \\ / ? * [ ] : and no ' at either end.");
    }
    String part =
        IntStream.iterate(1, n -> n + 1)
            .mapToObj(n -> links.folder() + "worksheets/sheet" + n + ".xml")
            .filter(free -> !archive.has(free))
            .findFirst()
            .orElseThrow();
    var sheet = new Element("", "worksheet").set("xmlns", root.namespace());
    Element columns = sheet.kin("cols");
    widths.forEach(
        (at, width) ->
            columns.add(
                sheet
                    .kin("col")
                    .set("min", at + 1)
                    .set("max", at + 1)
                    .set("width", width)
                    .set("customWidth", 1)));
    archive.put(
        part, (widths.isEmpty() ? sheet : sheet.add(columns)).add(sheet.kin("sheetData"))::writeTo);
    types.add(types.kin("Override").set("PartName", "/" + part).set("ContentType", WORKSHEET));
    Element sheets = root.child("sheets");
    int lastId =
        sheets.children().stream().mapToInt(each -> each.number("sheetId", 0)).max().orElse(0);
    sheets.add(
        sheets
            .kin("sheet")
            .set("name", Strings.encoded(name))
            .set("sheetId", lastId + 1)
            .set("xmlns:r", links.vocabulary())
            .set("r:id", links.add(archive, "worksheet", part)));
  }

  /** Excel calls a file damaged if its order of calculation names a cell that lost its formula. */
  void calculateOnOpening() {
    String chain = links.first("calcChain");
    if (chain != null) {
      archive.remove(chain);
      links.remove(archive, "calcChain");
      types.removeIf(type -> type.attribute("PartName").equalsIgnoreCase("/" + chain));
    }
    if (!root.child("calcPr").exists()) {
      Element last =
          root.children().stream()
              .filter(child -> EARLIER.contains(child.name()))
              .toList()
              .getLast();
      root.children().add(root.children().indexOf(last) + 1, root.kin("calcPr"));
    }
    if (!hasPlaceholders(root)) {
      root.child("calcPr").set("fullCalcOnLoad", 1).set("calcId", NO_ENGINE);
    }
  }

  /** Programs that cannot calculate store 0 for each formula, and ask Excel to do it on opening. */
  static boolean hasPlaceholders(Element workbook) {
    Element calculation = workbook.child("calcPr");
    return calculation.flag("fullCalcOnLoad") && !calculation.attribute("calcId").equals(NO_ENGINE);
  }
}
