package dev.fleetbridge.device.documents.office;

/** The parts that hold a new Office file together: its links, and the type of each part. */
public final class Packaging {
  public static final String SCHEMAS = "http://schemas.openxmlformats.org/";
  public static final String LINKS = SCHEMAS + "officeDocument/2006/relationships";
  public static final String TYPES_PART = "[Content_Types].xml";

  private Packaging() {}

  public static String link(String id, String type, String target) {
    return "<Relationship Id=\"%s\" Type=\"%s\" Target=\"%s\"/>"
        .formatted(id, type, Element.escaped(target));
  }

  /** The part that holds these links. */
  public static String links(String links) {
    return "<Relationships xmlns=\"%spackage/2006/relationships\">%s</Relationships>"
        .formatted(SCHEMAS, links);
  }

  /** A type is named without the start and end that all share. */
  public static String typeOf(String part, String type) {
    return "<Override PartName=\"/%s\" ContentType=\"application/vnd.openxmlformats-%s+xml\"/>"
        .formatted(part, type);
  }

  /** The part that holds these types. */
  public static String types(String types) {
    return """
        <Types xmlns="%spackage/2006/content-types"><Default Extension="rels" \
        ContentType="application/vnd.openxmlformats-package.relationships+xml"/>%s</Types>"""
        .formatted(SCHEMAS, types);
  }
}
