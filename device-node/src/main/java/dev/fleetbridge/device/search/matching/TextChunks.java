package dev.fleetbridge.device.search.matching;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.text.Encoding;
import dev.fleetbridge.device.text.Units;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads files as stretches of whole lines, so that memory does not grow with a file's size. One
 * thread uses it for one file after another.
 */
public final class TextChunks implements AutoCloseable {
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
  private static final int MAX_LINE_BYTES =
      (int) Math.min(32 << 20, Long.highestOneBit(HEAP_BYTES / 16));

  /** Decoding and matching a long line takes several times its size, so few threads may at once. */
  private static final Semaphore LONG_LINES =
      new Semaphore(Math.clamp(HEAP_BYTES / (32L * MAX_LINE_BYTES), 1, 4), true);

  private static final int LONG_LINE_BYTES = 1 << 20;
  private static final Duration WAIT_STEP = Duration.ofMillis(50);

  private static final int CHUNK_BYTES = 256 << 10;

  /** One byte longer than is ever filled, for the line feed that a last line may lack. */
  private final byte[] usual = new byte[CHUNK_BYTES + 1];

  /** Kept from its first use, since minified files and source maps come in numbers. */
  private byte @Nullable [] roomy;

  private final Runnable whileWaiting;
  private boolean holdsLongLine;
  private @Nullable OpenFile file;
  private Encoding encoding = Encoding.PLAIN_UTF_8;

  private char terminator;
  private byte[] raw = usual;
  private long position;
  private int filled;
  private int rawEnd;
  private boolean atEnd;
  private byte[] text = usual;
  private int start;
  private int end;

  /** A line is longer than {@link #MAX_LINE_BYTES}. */
  public static final class LineTooLong extends IOException {
    private static final long serialVersionUID = 1;

    LineTooLong() {
      super("it has a line of more than " + (MAX_LINE_BYTES >> 20) + " MB");
    }
  }

  /** Runs {@code whileWaiting} now and then while a long line waits for its turn. */
  public TextChunks(Runnable whileWaiting) {
    this.whileWaiting = whileWaiting;
  }

  /** Starts on a file, and tells whether it is text. Call {@link #close} when done with it. */
  public boolean open(OpenFile next) throws DiskException {
    file = next;
    position = 0;
    filled = 0;
    fill();
    Encoding declared = Encoding.ofHead(ByteBuffer.wrap(raw, 0, filled));
    encoding = requireNonNullElse(declared, Encoding.PLAIN_UTF_8);

    terminator = 0;
    rawEnd = encoding.bomLength();
    return declared != null;
  }

  /** Whether the file just opened is known to have no match, without the cost of decoding it. */
  public boolean cannotMatch(LineFinder finder) {
    finder.reset(raw, filled);
    return atEnd && encoding.unitBytes() == 1 && !finder.mayMatch();
  }

  /** Moves on to the next stretch, as UTF-8 that ends in a line feed. False at the file's end. */
  public boolean next() throws IOException {
    int from = rawEnd;
    if (terminator == 0) {
      terminator = lastLineEnd(from, '\n') == from && lastLineEnd(from, '\r') > from ? '\r' : '\n';
    }
    while ((rawEnd = atEnd ? filled : lastLineEnd(from, terminator)) == from && !atEnd) {
      makeRoom(from);
      from = 0;
      fill();
    }
    if (rawEnd > from) {
      decode(from);
    }
    return rawEnd > from;
  }

  /** Whether the present stretch is the file's last. */
  public boolean isLast() {
    return atEnd;
  }

  public byte[] text() {
    return text;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** Lets go of the present file's memory. */
  @Override
  public void close() {
    raw = usual;
    text = usual;
    if (holdsLongLine) {
      holdsLongLine = false;
      LONG_LINES.release();
    }
  }

  private void fill() throws DiskException {
    int room = raw.length - 1 - filled;
    int count = requireNonNull(file).fill(ByteBuffer.wrap(raw, filled, room), position);
    position += count;
    filled += count;
    atEnd = count < room;
  }

  /** Keeps the unfinished line, in a larger buffer if it fills this one. */
  private void makeRoom(int from) throws IOException {
    if (from == 0 && filled >= MAX_LINE_BYTES) {
      throw new LineTooLong();
    }
    if (from == 0 && filled >= LONG_LINE_BYTES) {
      awaitTurn();
    }
    byte[] target = from == 0 ? largerBuffer() : raw;
    System.arraycopy(raw, from, target, 0, filled - from);
    raw = target;
    filled -= from;
  }

  private byte[] largerBuffer() {
    if (filled >= LONG_LINE_BYTES) {
      return new byte[2 * filled + 1];
    }
    if (roomy == null) {
      roomy = new byte[LONG_LINE_BYTES + 1];
    }
    return roomy;
  }

  private void awaitTurn() throws InterruptedIOException {
    try {
      while (!holdsLongLine) {
        whileWaiting.run();
        holdsLongLine = LONG_LINES.tryAcquire(WAIT_STEP.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the device is stopping");
    }
  }

  /** Where the last whole line ends, or {@code from} if there is none. */
  private int lastLineEnd(int from, char last) {
    Units units = encoding.units(raw);
    int at = units.lastIndexOf(last, filled - filled % units.width());
    return at < from ? from : at + units.width();
  }

  /** As in read_file, each stretch of a large file without a mark is judged by itself. */
  private void decode(int from) {
    Encoding actual = encoding.confirmedBy(ByteBuffer.wrap(raw, from, rawEnd - from));
    text = raw;
    start = from;
    end = rawEnd;
    if (!actual.charset().equals(UTF_8)) {
      byte[] utf8 = actual.decode(raw, from, rawEnd).getBytes(UTF_8);
      text = Arrays.copyOf(utf8, utf8.length + 1);
      start = 0;
      end = utf8.length;
    }
    for (int at = start; terminator == '\r' && at < end; at++) {
      text[at] = text[at] == '\r' ? (byte) '\n' : text[at];
    }
    if (end == start || text[end - 1] != '\n') {
      text[end++] = '\n';
    }
  }
}
