package dev.fleetbridge.device.processes.output;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;

/** What one process wrote. The threads that drain it write here, and its session reads. */
public final class Transcript {
  private static final int SCAN_BYTES = 64 * 1024;
  private static final int GLIMPSE_BYTES = 200;

  private final Spool spool;
  private final Excerpt output;
  private final Excerpt errors;
  private final int replyBytes;
  private long lastWriteNanos = System.nanoTime();

  /** Rendered output, and how many bytes were left out of it. */
  public record Text(String text, long droppedBytes) {}

  /** Both streams within the size of one reply, and the cursor after them. */
  public record Summary(Text output, Text errors, long nextCursor) {}

  /** The output from a cursor on. */
  public record Page(String text, long droppedBytes, long nextCursor) {}

  /**
   * Output to look for a pattern in.
   *
   * @param resume where the next look starts, which is before a line that may still grow
   * @param more whether there is already more to look at
   */
  public record Stretch(String text, long resume, boolean more) {}

  public Transcript(int spoolBytes, int replyBytes) {
    this.replyBytes = replyBytes;
    spool = new Spool(spoolBytes);
    output = new Excerpt(replyBytes);
    errors = new Excerpt(replyBytes);
  }

  public synchronized void append(byte[] bytes, int length, boolean isErrors) {
    spool.append(bytes, length);
    (isErrors ? errors : output).append(bytes, length);
    lastWriteNanos = System.nanoTime();
  }

  public synchronized long end() {
    return spool.end();
  }

  public synchronized long lastWriteNanos() {
    return lastWriteNanos;
  }

  /** Each stream gets half of the reply, and what the other leaves unused. */
  public synchronized Summary summary() {
    int forErrors =
        (int) Math.min(errors.size(), Math.max(replyBytes / 2, replyBytes - output.size()));
    return new Summary(
        output.within(replyBytes - forErrors), errors.within(forErrors), spool.end());
  }

  /**
   * Reading changes nothing, so a page whose reply was lost can be read again.
   *
   * @param complete whether no more will be written
   */
  public synchronized Page page(long cursor, boolean complete) {
    if (cursor > spool.end()) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "The cursor is past the end of the output, which is at " + spool.end() + ".",
          "Use a cursor from an earlier reply, or none.");
    }
    long from = Math.max(cursor, spool.start());
    byte[] bytes = spool.read(from, replyBytes);
    int start = from > cursor ? Cuts.strayStart(bytes) : 0;
    boolean more = from + bytes.length < spool.end();
    int end =
        Math.max(
            start,
            more ? Cuts.toLineEnd(bytes) : complete ? bytes.length : Cuts.wholeLength(bytes));
    return new Page(PlainText.of(bytes, start, end), from + start - cursor, from + end);
  }

  public synchronized Stretch stretch(long position) {
    long from = Math.clamp(position, spool.start(), spool.end());
    byte[] bytes = spool.read(from, SCAN_BYTES);
    if (from + bytes.length < spool.end()) {
      int end = Cuts.toLineEnd(bytes);
      return new Stretch(PlainText.of(bytes, 0, end), from + end, true);
    }
    int lastLine = bytes.length;
    while (lastLine > 0 && bytes[lastLine - 1] != '\n') {
      lastLine--;
    }
    return new Stretch(PlainText.of(bytes, 0, bytes.length), from + lastLine, false);
  }

  /** The latest line that says something. */
  public synchronized String glimpse() {
    byte[] bytes = spool.read(Math.max(spool.start(), spool.end() - GLIMPSE_BYTES), GLIMPSE_BYTES);
    String text = PlainText.of(bytes, Cuts.strayStart(bytes), bytes.length).strip();
    return text.substring(text.lastIndexOf('\n') + 1);
  }
}
