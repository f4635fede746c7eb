package dev.fleetbridge.device.documents.paging;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.protocol.tools.documents.ReadDocument;
import dev.fleetbridge.protocol.tools.documents.Reading;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads or searches a document that has pages, taking only those that the reply has room for. */
public final class Pager {
  /** What the line above each page takes. */
  private static final int LABEL_CHARS = 20;

  /** What is known of a document before any page is read. */
  public record Facts(
      String path, String type, int pageCount, @Nullable String title, @Nullable String author) {}

  /** Reads one page, counted from 1. */
  public interface PageReader {
    Reading.Page read(int number) throws IOException;
  }

  private Pager() {}

  public static Reading read(ReadDocument call, Facts facts, PageReader reader) throws IOException {
    BitSet unread = PageNumbers.toRead(call.pages(), facts.pageCount());
    if (call.find() != null) {
      return find(call, facts, unread, reader);
    }
    var pages = new ArrayList<Reading.Page>();
    int room = call.room();
    for (int number = unread.nextSetBit(0); number > 0; number = unread.nextSetBit(0)) {
      Reading.Page page = reader.read(number);
      int cost = page.text().length() + requireNonNullElse(page.note(), "").length() + LABEL_CHARS;
      if (!pages.isEmpty() && cost > room) {
        return result(facts, pages, new Reading.Next(PageNumbers.format(unread), null, null));
      }
      Slice slice = Slice.of(page.text(), pages.isEmpty() ? call.skipped() : 0, room);
      pages.add(new Reading.Page(number, slice.text(), page.note()));
      if (slice.next() != null) {
        return result(
            facts, pages, new Reading.Next(PageNumbers.format(unread), null, slice.next()));
      }
      room -= cost - page.text().length() + slice.text().length();
      unread.clear(number);
    }
    return result(facts, pages, null);
  }

  private static Reading find(ReadDocument call, Facts facts, BitSet chosen, PageReader reader)
      throws IOException {
    var finder = new Finder(call);
    var textless = new BitSet();
    for (int n = chosen.nextSetBit(0); n > 0 && !finder.isFull(); n = chosen.nextSetBit(n + 1)) {
      Reading.Page page = reader.read(n);
      textless.set(n, page.text().isEmpty());
      finder.search(
          page.text(),
          snippet -> new Reading.Match(page.page(), null, null, snippet, null, null, null));
    }
    List<String> notes =
        textless.isEmpty()
            ? List.of()
            : List.of("These pages have no text to search: " + PageNumbers.format(textless));
    return finder.result(facts.path(), facts.type(), notes);
  }

  private static Reading result(
      Facts facts, List<Reading.Page> pages, Reading.@Nullable Next next) {
    return new Reading.Pages(
        facts.path(),
        facts.type(),
        facts.pageCount(),
        facts.title(),
        facts.author(),
        pages,
        next != null,
        next);
  }
}
