package dev.fleetbridge.device.documents.office;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** The links from one part to others. A type is named by the last word of its URI. */
public final class Relationships {
  private final String folder;
  private final String part;
  private final Element root;
  private final Map<String, Element> byId = new HashMap<>();

  private Relationships(Archive archive, String owner) throws IOException {
    folder = owner.substring(0, owner.lastIndexOf('/') + 1);
    part = folder + "_rels/" + owner.substring(folder.length()) + ".rels";
    root = archive.readIfPresent(part);
    root.children().forEach(link -> byId.put(link.attribute("Id"), link));
  }

  /** Those of a part, or of the whole file if its name is empty. */
  public static Relationships of(Archive archive, String owner) throws IOException {
    return new Relationships(archive, owner);
  }

  public List<String> all(String type) {
    return root.children().stream().filter(link -> isOf(link, type)).map(this::partOf).toList();
  }

  public @Nullable String first(String type) {
    return all(type).stream().findFirst().orElse(null);
  }

  public String part(String id) {
    return partOf(byId.getOrDefault(id, Element.NONE));
  }

  /** Where a hyperlink leads, or the empty string. */
  public String address(String id) {
    return byId.getOrDefault(id, Element.NONE).attribute("Target");
  }

  /**
   * Links a part below this one's folder, in the vocabulary of the links so far. Returns its id.
   */
  public String add(Archive archive, String type, String target) {
    String id =
        IntStream.iterate(1, n -> n + 1)
            .mapToObj(n -> "rId" + n)
            .filter(free -> !byId.containsKey(free))
            .findFirst()
            .orElseThrow();
    Element link =
        root.kin("Relationship")
            .set("Id", id)
            .set("Type", vocabulary() + "/" + type)
            .set("Target", target.substring(folder.length()));
    byId.put(id, link);
    archive.put(part, root.add(link)::writeTo);
    return id;
  }

  /** The namespace of the links' types and ids: the transitional one, or the strict one. */
  public String vocabulary() {
    boolean strict =
        root.children().stream().anyMatch(link -> link.attribute("Type").contains("purl.oclc.org"));
    return strict ? "http://purl.oclc.org/ooxml/officeDocument/relationships" : Packaging.LINKS;
  }

  public void remove(Archive archive, String type) {
    root.removeIf(link -> isOf(link, type));
    archive.put(part, root::writeTo);
  }

  public String folder() {
    return folder;
  }

  private static boolean isOf(Element link, String type) {
    return link.attribute("Type").endsWith("/" + type);
  }

  private String partOf(Element link) {
    String target = link.attribute("Target");
    String whole = target.startsWith("/") ? target.substring(1) : folder + target;
    return requireNonNullElse(FilenameUtils.normalize(whole, true), whole);
  }
}
