package dev.fleetbridge.device.documents.office;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.ctc.wstx.stax.WstxInputFactory;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.BiConsumer;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads a part one element at a time, so that a large one is never all in memory. After {@link
 * #nextChild}, the caller completes that element, skips it, or reads its children in turn.
 */
public final class XmlReader {
  private static final int MAX_DEPTH = 1000;
  private static final XMLInputFactory FACTORY = new WstxInputFactory();

  static {
    FACTORY.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    FACTORY.setProperty(XMLInputFactory.IS_COALESCING, true);
    // Otherwise a fault in a text is only found if that text is asked for.
    FACTORY.setProperty("com.ctc.wstx.lazyParsing", false);
  }

  private final XMLStreamReader xml;
  private int depth;

  XmlReader(InputStream bytes) throws IOException {
    try {
      xml = FACTORY.createXMLStreamReader(bytes);
    } catch (XMLStreamException malformed) {
      throw new IOException(malformed.getMessage(), malformed);
    }
  }

  /** The outermost element, without its content. */
  public Element root() throws IOException {
    return requireNonNull(nextChild());
  }

  /** The next element within the open one, without its content; null once that one has ended. */
  public @Nullable Element nextChild() throws IOException {
    while (true) {
      int event = next();
      if (event == XMLStreamConstants.START_ELEMENT) {
        return started();
      }
      if (event == XMLStreamConstants.END_ELEMENT) {
        return null;
      }
    }
  }

  /** Reads the content of the element that was just opened. Office XML has no mixed content. */
  public Element complete(Element open) throws IOException {
    String text = "";
    for (int event = next(); event != XMLStreamConstants.END_ELEMENT; event = next()) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        open.add(complete(started()));
      } else if (xml.isCharacters() || event == XMLStreamConstants.CDATA) {
        text =
            open.children().isEmpty() ? text.isEmpty() ? xml.getText() : text + xml.getText() : "";
      }
    }
    return open.children().isEmpty() ? open.withText(text) : open;
  }

  public void skip() throws IOException {
    int inside = depth;
    while (depth >= inside) {
      next();
    }
  }

  /**
   * Skips the open element, but for those of one name within it. Each comes with the {@code r} of
   * the element before it that has one, which in a sheet names its cell.
   */
  public void skipAllBut(String name, BiConsumer<Element, String> found) throws IOException {
    String place = "";
    for (int inside = depth; depth >= inside; ) {
      if (next() == XMLStreamConstants.START_ELEMENT) {
        if (xml.getLocalName().equals(name)) {
          found.accept(complete(started()), place);
        } else if (xml.getAttributeCount() > 0) {
          place = requireNonNullElse(xml.getAttributeValue(null, "r"), "");
        }
      }
    }
  }

  private int next() throws IOException {
    int event;
    try {
      event = xml.next();
    } catch (XMLStreamException malformed) {
      throw new IOException(malformed.getMessage(), malformed);
    }
    if (event == XMLStreamConstants.DTD) {
      throw new IOException("its XML has a DOCTYPE, which could expand entities without end");
    }
    if (event == XMLStreamConstants.END_ELEMENT) {
      depth--;
    } else if (event == XMLStreamConstants.START_ELEMENT && ++depth > MAX_DEPTH) {
      throw new IOException("its XML is nested more than " + MAX_DEPTH + " deep");
    }
    return event;
  }

  private Element started() {
    var element = new Element(requireNonNullElse(xml.getPrefix(), ""), xml.getLocalName());
    for (int i = 0; i < xml.getNamespaceCount(); i++) {
      String prefix = requireNonNullElse(xml.getNamespacePrefix(i), "");
      String uri = requireNonNullElse(xml.getNamespaceURI(i), "");
      element.append(prefix.isEmpty() ? "" : "xmlns", prefix.isEmpty() ? "xmlns" : prefix, uri);
    }
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      element.append(
          requireNonNullElse(xml.getAttributePrefix(i), ""),
          xml.getAttributeLocalName(i),
          xml.getAttributeValue(i));
    }
    return element;
  }
}
