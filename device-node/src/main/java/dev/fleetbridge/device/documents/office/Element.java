package dev.fleetbridge.device.documents.office;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * An XML element. It is looked up by local name, which serves both the transitional and the strict
 * namespaces, and it is written back with the prefixes that it came with.
 */
public final class Element {
  /** Stands for an element that is absent, so that look-ups can be chained. Never changed. */
  public static final Element NONE = new Element("", "");

  private record Attribute(String prefix, String name, String value) {}

  private final String prefix;
  private final String name;
  private List<Attribute> attributes = List.of();
  private List<Element> children = List.of();
  private String text = "";

  public Element(String prefix, String name) {
    this.prefix = prefix;
    this.name = name;
  }

  /** A new element in the same namespace. */
  public Element kin(String localName) {
    return new Element(prefix, localName);
  }

  public String name() {
    return name;
  }

  /** The namespace of an outermost element. */
  public String namespace() {
    return attribute(prefix.isEmpty() ? "xmlns" : prefix);
  }

  public boolean is(String localName) {
    return name.equals(localName);
  }

  public boolean exists() {
    return !name.isEmpty();
  }

  public String text() {
    return text;
  }

  public Element withText(String content) {
    text = content;
    return this;
  }

  /** Its value, or the empty string. */
  public String attribute(String localName) {
    for (int i = 0; i < attributes.size(); i++) {
      if (attributes.get(i).name.equals(localName)) {
        return attributes.get(i).value;
      }
    }
    return "";
  }

  public int number(String attribute, int fallback) {
    String value = attribute(attribute);
    return value.isEmpty() ? fallback : Integer.parseInt(value.strip());
  }

  public boolean flag(String attribute) {
    return attribute(attribute).equals("1") || attribute(attribute).equals("true");
  }

  /** The {@code r:id} that names a relationship, which may stand beside a plain {@code id}. */
  public String relationshipId() {
    return attributes.stream()
        .filter(each -> each.name.equals("id") && !each.prefix.isEmpty())
        .map(Attribute::value)
        .findFirst()
        .orElse("");
  }

  /** Sets an attribute, whose name may have a prefix. */
  public Element set(String attribute, Object value) {
    int colon = attribute.indexOf(':');
    unset(attribute.substring(colon + 1));
    append(attribute.substring(0, Math.max(colon, 0)), attribute.substring(colon + 1), "" + value);
    return this;
  }

  public Element unset(String localName) {
    if (!attributes.isEmpty()) {
      attributes.removeIf(each -> each.name.equals(localName));
    }
    return this;
  }

  void append(String attributePrefix, String localName, String value) {
    if (attributes.isEmpty()) {
      attributes = new ArrayList<>(3);
    }
    attributes.add(new Attribute(attributePrefix, localName, value));
  }

  public List<Element> children() {
    return children;
  }

  public List<Element> children(String localName) {
    return children.stream().filter(child -> child.is(localName)).toList();
  }

  public Element child(String localName) {
    for (int i = 0; i < children.size(); i++) {
      if (children.get(i).is(localName)) {
        return children.get(i);
      }
    }
    return NONE;
  }

  /** The {@code val} of a child, which is how Word states most properties. */
  public String value(String childName) {
    return child(childName).attribute("val");
  }

  /** It refuses for {@link #NONE}, which every document that this parser reads shares. */
  public Element add(Element child) {
    if (!exists()) {
      throw new UncheckedIOException(new IOException("it lacks the list for a new " + child.name));
    }
    if (children.isEmpty()) {
      children = new ArrayList<>(2);
    }
    children.add(child);
    return this;
  }

  public Element withChildren(Collection<Element> content) {
    children = new ArrayList<>(content);
    return this;
  }

  public void removeIf(Predicate<Element> unwanted) {
    if (!children.isEmpty()) {
      children.removeIf(unwanted);
    }
  }

  public void writeTo(Writer xml) throws IOException {
    if (children.isEmpty() && text.isEmpty()) {
      writeTag(xml, "/>");
      return;
    }
    writeStart(xml);
    xml.write(escaped(text));
    for (Element child : children) {
      child.writeTo(xml);
    }
    writeEnd(xml);
  }

  public void writeStart(Writer xml) throws IOException {
    writeTag(xml, ">");
  }

  public void writeEnd(Writer xml) throws IOException {
    xml.write("</" + qualified(prefix, name) + ">");
  }

  /** Whether the two have the same name, attributes and content. */
  public boolean matches(Element other) {
    return name.equals(other.name)
        && attributes.equals(other.attributes)
        && text.equals(other.text)
        && children.size() == other.children.size()
        && IntStream.range(0, children.size())
            .allMatch(i -> children.get(i).matches(other.children.get(i)));
  }

  /** Text as it must be written in an element or an attribute. */
  public static String escaped(String text) {
    var xml = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      switch (letter) {
        case '&' -> xml.append("&amp;");
        case '<' -> xml.append("&lt;");
        case '>' -> xml.append("&gt;");
        case '"' -> xml.append("&quot;");
        case '\t', '\n', '\r' -> xml.append("&#").append((int) letter).append(';');
        default -> xml.append(storable(letter));
      }
    }
    return xml.toString();
  }

  private static char storable(char letter) {
    if (letter < ' ' || letter >= 0xFFFE) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "The text holds U+%04X, which an Office file cannot store.".formatted((int) letter),
          "Remove that control character.");
    }
    return letter;
  }

  private void writeTag(Writer xml, String end) throws IOException {
    var tag = new StringBuilder("<").append(qualified(prefix, name));
    for (Attribute each : attributes) {
      tag.append(' ').append(qualified(each.prefix, each.name));
      tag.append("=\"").append(escaped(each.value)).append('"');
    }
    xml.append(tag.append(end));
  }

  private static String qualified(String prefix, String name) {
    return prefix.isEmpty() ? name : prefix + ":" + name;
  }
}
