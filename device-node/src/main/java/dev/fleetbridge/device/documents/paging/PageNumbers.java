package dev.fleetbridge.device.documents.paging;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists of pages as people write them: {@code 1-3,7,9-}. */
public final class PageNumbers {
  private static final Pattern SPAN =
      Pattern.compile("\\s*(\\d{1,9})\\s*(?:([-–])\\s*(\\d{0,9})\\s*)?");

  private PageNumbers() {}

  /** The pages to read. A span may run past the last page, since the caller may not know it yet. */
  public static BitSet toRead(@Nullable String list, int pageCount) {
    if (list != null) {
      return parse(list, pageCount, true);
    }
    var all = new BitSet();
    all.set(1, pageCount + 1);
    return all;
  }

  /** The pages to change, which must all exist. */
  public static BitSet toChange(@Nullable String list, int pageCount) {
    return list == null ? new BitSet() : parse(list, pageCount, false);
  }

  public static String format(BitSet pages) {
    var spans = new StringJoiner(",");
    for (int first = pages.nextSetBit(0); first >= 0; ) {
      int last = pages.nextClearBit(first) - 1;
      spans.add(first == last ? "" + first : first + "-" + last);
      first = pages.nextSetBit(last + 1);
    }
    return spans.toString();
  }

  private static BitSet parse(String list, int pageCount, boolean mayOverrun) {
    var pages = new BitSet();
    for (String part : list.replaceAll("^\\[|]$", "").split(",", -1)) {
      Matcher span = SPAN.matcher(part);
      int first = span.matches() ? Integer.parseInt(span.group(1)) : 0;
      int last = first;
      if (first > 0 && span.group(2) != null) {
        last = span.group(3).isEmpty() ? pageCount : Integer.parseInt(span.group(3));
      }
      if (first < 1 || first > last || (mayOverrun ? first : last) > pageCount) {
        throw new Refusal(
            ErrorCode.INVALID_ARGUMENT,
            "%s names no pages of this file, which has %d.".formatted(Names.quote(part), pageCount),
            "Count from 1, and write pages like 1-3,7 or 9-.");
      }
      pages.set(first, Math.min(last, pageCount) + 1);
    }
    return pages;
  }
}
