package dev.fleetbridge.device.processes.output;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** The head and the tail of one stream. Not thread-safe. */
final class Excerpt {
  private final ByteArrayOutputStream head = new ByteArrayOutputStream();
  private final Spool tail;
  private final int limit;

  Excerpt(int limit) {
    this.limit = limit;
    tail = new Spool(limit);
  }

  long size() {
    return tail.end();
  }

  void append(byte[] bytes, int length) {
    head.write(bytes, 0, Math.clamp(limit / 2 - head.size(), 0, length));
    tail.append(bytes, length);
  }

  /** At most that many of its bytes, with a line in place of those left out. */
  Transcript.Text within(int budget) {
    if (size() <= budget) {
      byte[] all = tail.read(0, budget);
      return new Transcript.Text(PlainText.of(all, 0, all.length), 0);
    }
    byte[] first = Arrays.copyOf(head.toByteArray(), budget / 2);
    byte[] last = tail.read(size() - budget / 2, budget / 2);
    int headEnd = Cuts.toLineEnd(first);
    int tailStart = Cuts.toLineStart(last);
    long dropped = size() - headEnd - (last.length - tailStart);
    String start = PlainText.of(first, 0, headEnd);
    String gap = (start.endsWith("\n") ? "[" : "\n[") + dropped + " bytes left out]\n";
    return new Transcript.Text(start + gap + PlainText.of(last, tailStart, last.length), dropped);
  }
}
