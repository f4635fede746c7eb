package dev.fleetbridge.device.documents.markdown;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing on a page. */
public sealed interface Block {
  record Heading(int level, List<Span> spans) implements Block {}

  /**
   * Running text.
   *
   * @param depth how many lists it lies in
   * @param marker set on the first paragraph of a list item
   */
  record Paragraph(List<Span> spans, int depth, boolean quoted, @Nullable Marker marker)
      implements Block {}

  record Code(List<String> lines, int depth) implements Block {}

  /** Its first row is the header. */
  record Table(List<List<List<Span>>> rows, List<Alignment> columns) implements Block {}

  record Rule() implements Block {}

  /**
   * The bullet or number of a list item.
   *
   * @param list which of the document's lists it belongs to, from 1
   * @param number null for a bullet
   */
  record Marker(int list, @Nullable Integer number) {}

  /** Where a column's text stands. */
  enum Alignment {
    LEFT,
    CENTER,
    RIGHT
  }
}
