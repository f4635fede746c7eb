package dev.fleetbridge.device.files.reading;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.files.ReadFile;
import dev.fleetbridge.protocol.tools.files.ReadMultipleFiles;
import java.util.ArrayList;
import java.util.List;

/** read_file and read_multiple_files. */
public final class Reader {
  /** What a reply's line of facts may take, besides the path. */
  private static final int FACTS_CHARS = 300;

  private static final int PAGE_CHARS = Limits.REPLY_CHARS - FACTS_CHARS;
  private static final int MIN_PAGE_CHARS = 64;

  /** A larger file is not scanned just to tell its number of lines. */
  private static final long COUNTED_BYTES = 1 << 20;

  private final Roots roots;
  private final Bookmarks bookmarks = new Bookmarks();

  public Reader(Roots roots) {
    this.roots = roots;
  }

  public ReadFile.Result read(ReadFile call) throws DiskException {
    return read(call, PAGE_CHARS);
  }

  /** Small files come whole, and the large ones share what is left of the reply equally. */
  public ReadMultipleFiles.Result readAll(ReadMultipleFiles call) {
    var items = new ArrayList<ReadMultipleFiles.Item>();
    long imageBytes = 0;
    for (String path : call.paths()) {
      ReadMultipleFiles.Item item = item(path, PAGE_CHARS);
      if (item.file() instanceof ReadFile.Image image) {
        imageBytes += image.size();
        item = imageBytes <= Binaries.MAX_IMAGE_BYTES ? item : noRoomForImage(path);
      }
      items.add(item);
    }
    int share = shareOf(items);
    items.replaceAll(item -> textLength(item) > share ? item(item.path(), share) : item);
    return new ReadMultipleFiles.Result(items);
  }

  private ReadFile.Result read(ReadFile call, int maxChars) throws DiskException {
    try (OpenFile file = roots.openFile(call.path())) {
      TextFile text = TextFile.of(file, call.encoding());
      int room = Math.min(maxChars, PAGE_CHARS - file.path().toString().length());
      return text == null ? Binaries.image(file) : lines(call, file, text, room);
    }
  }

  private ReadFile.Text lines(ReadFile call, OpenFile file, TextFile text, int maxChars)
      throws DiskException {
    boolean fromEnd = call.offset() < 0;
    TextFile.Mark mark =
        fromEnd
            ? text.last(-Math.max(call.offset(), -Long.MAX_VALUE))
            : bookmarks.find(file, text, call.offset());
    long column = columnOf(call, text, mark);
    long position = mark.position() + column;
    Page page =
        Page.at(text, position, requireNonNullElse(call.length(), Integer.MAX_VALUE), maxChars);
    boolean atEnd = position + page.bytes() >= text.size();
    Long total = null;
    if (atEnd && !fromEnd) {
      total = mark.line() + page.lines();
    } else if (text.size() <= COUNTED_BYTES) {
      total = text.countLines();
    }
    Long start = fromEnd ? null : Long.valueOf(mark.line());
    if (fromEnd && total != null) {
      start = total - mark.line();
    }
    long nextOffset = (start != null ? start : -mark.line()) + page.wholeLines();
    Long nextColumn = page.endsInLine() ? Long.valueOf(column + page.bytes()) : null;
    return new ReadFile.Text(
        file.path().toString(),
        page.encoding().name(),
        Names.of(text.lineEnding()),
        page.content(),
        start,
        page.lines(),
        total,
        text.size(),
        page.cut(),
        atEnd ? null : new ReadFile.Next(nextOffset, nextColumn));
  }

  private static long columnOf(ReadFile call, TextFile text, TextFile.Mark line)
      throws DiskException {
    long column = requireNonNullElse(call.column(), 0L);
    if (column == 0) {
      return 0;
    }
    long length = text.forwardTo(line.line() + 1, line).position() - line.position();
    if (column >= length) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "'column' is %d, but that line has only %d bytes.".formatted(column, length),
          "Pass the offset and column that the last reply gave, or leave column out.");
    }
    return column - column % text.encoding().unitBytes();
  }

  private ReadMultipleFiles.Item item(String path, int maxChars) {
    try {
      var whole = new ReadFile(path, 0, null, null, null);
      return new ReadMultipleFiles.Item(path, read(whole, maxChars), null);
    } catch (Refusal refusal) {
      return new ReadMultipleFiles.Item(path, null, refusal.problem());
    } catch (DiskException failure) {
      return new ReadMultipleFiles.Item(path, null, failure.problem());
    }
  }

  private static ReadMultipleFiles.Item noRoomForImage(String path) {
    var problem =
        new Problem(
            ErrorCode.TOO_LARGE,
            "The reply has no room for this image.",
            "Read it with read_file.");
    return new ReadMultipleFiles.Item(path, null, problem);
  }

  /** The most text that each file may have for all to fit. */
  private static int shareOf(List<ReadMultipleFiles.Item> items) {
    int left = PAGE_CHARS;
    for (ReadMultipleFiles.Item item : items) {
      left -= item.render().length() - textLength(item) + MIN_PAGE_CHARS;
    }
    return Math.max(
        MIN_PAGE_CHARS, Limits.fairShare(left, items.stream().mapToInt(Reader::textLength)));
  }

  private static int textLength(ReadMultipleFiles.Item item) {
    return item.file() instanceof ReadFile.Text text ? text.content().length() : 0;
  }
}
