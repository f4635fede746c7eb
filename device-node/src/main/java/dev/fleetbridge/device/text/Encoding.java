package dev.fleetbridge.device.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a text file is saved.
 *
 * @param bomLength the bytes of its byte order mark, which are not part of the text
 */
public record Encoding(Charset charset, int bomLength) {
  public static final Encoding PLAIN_UTF_8 = new Encoding(UTF_8, 0);

  /** A NUL within this many bytes of the start makes a file binary. */
  public static final int HEAD_BYTES = 8192;

  private static final String BOM = "\uFEFF";
  private static final int DETECTOR_BYTES = 64 * 1024;

  /** Few, because skipping the ASCII between other characters is far quicker than decoding it. */
  private static final int DECODED_AT_ONCE = 32;

  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  /** A PDF may hold no NUL, yet an edit would break its offsets. */
  private static final ByteBuffer PDF = UTF_8.encode("%PDF-");

  /** UTF-32LE is first, because its mark starts with that of UTF-16LE. */
  private static final List<Charset> UNICODE =
      List.of(UTF_32LE, UTF_32BE, UTF_8, UTF_16LE, UTF_16BE);

  private static final List<ByteBuffer> MARKS =
      UNICODE.stream().map(charset -> charset.encode(BOM)).toList();

  /** The encoding of a file's bytes from position to limit, or null if it is binary. */
  public static @Nullable Encoding detect(ByteBuffer file) {
    Encoding declared = ofHead(file);
    return declared == null ? null : declared.confirmedBy(file);
  }

  /**
   * What the start of a file says, cheaply: null for binary, the encoding of its byte order mark,
   * or else {@link #PLAIN_UTF_8}, which {@link #confirmedBy} may still correct.
   */
  public static @Nullable Encoding ofHead(ByteBuffer head) {
    int start = head.position();
    if (head.hasRemaining() && head.get(start) <= 0) {
      for (int i = 0; i < MARKS.size(); i++) {
        int length = MARKS.get(i).remaining();
        if (head.remaining() >= length && head.slice(start, length).equals(MARKS.get(i))) {
          return new Encoding(UNICODE.get(i), length);
        }
      }
    }
    boolean isPdf =
        head.remaining() >= PDF.remaining() && head.slice(start, PDF.remaining()).equals(PDF);
    return isPdf || hasNul(head, start, start + Math.min(head.remaining(), HEAD_BYTES))
        ? null
        : PLAIN_UTF_8;
  }

  /** The same as {@link #detect}, unless a caller has named the encoding. */
  public static @Nullable Encoding of(byte[] file, @Nullable String name) {
    if (name == null) {
      return detect(ByteBuffer.wrap(file));
    }
    Charset charset = named(name).charset();
    Encoding declared = ofHead(ByteBuffer.wrap(file));
    return declared != null && declared.bomLength > 0 ? declared : new Encoding(charset, 0);
  }

  /** A whole file as text, or null if it is binary. */
  public static @Nullable String textOf(byte[] file) {
    Encoding encoding = detect(ByteBuffer.wrap(file));
    return encoding == null ? null : encoding.decode(file, encoding.bomLength, file.length);
  }

  /** The encoding that a caller asked for by name, such as {@code utf-8-bom}. */
  public static Encoding named(String name) {
    String plain =
        name.replaceFirst("(?i)-(bom|sig)$", "").replaceFirst("(?i)^utf-?(16|32)$", "utf-$1le");
    try {
      Charset charset = Charset.forName(plain);
      boolean marked = UNICODE.contains(charset) && !(charset.equals(UTF_8) && plain.equals(name));
      if (marked || canBeSpliced(charset)) {
        return new Encoding(charset, marked ? BOM.getBytes(charset).length : 0);
      }
    } catch (IllegalArgumentException unknown) {
      // Refused below, like an encoding that no tool could read back.
    }
    throw new Refusal(
        ErrorCode.INVALID_ARGUMENT,
        Names.quote(name) + " is not an encoding that can be written.",
        "Use one such as utf-8, utf-8-bom, utf-16le or windows-1252.");
  }

  /** This encoding, unless it was only assumed and these bytes of the file are not UTF-8. */
  public Encoding confirmedBy(ByteBuffer bytes) {
    if (!equals(PLAIN_UTF_8)) {
      return this;
    }
    int odd = firstNonAscii(bytes);
    if (odd == bytes.limit()
        || isUtf8(bytes.slice(odd, bytes.limit() - odd), bytes.remaining() >= HEAD_BYTES)) {
      return this;
    }
    int from = Math.max(bytes.position(), odd - HEAD_BYTES);
    byte[] sample = new byte[Math.min(bytes.limit() - from, DETECTOR_BYTES)];
    bytes.get(from, sample);
    return new Encoding(LegacyCharset.of(sample), 0);
  }

  /** The name that replies show and {@link #named} takes. */
  public String name() {
    if (charset.equals(UTF_8)) {
      return bomLength == 0 ? "utf-8" : "utf-8-bom";
    }
    return charset.name().toLowerCase(Locale.ROOT);
  }

  public static boolean isAscii(byte[] bytes) {
    return firstNonAscii(ByteBuffer.wrap(bytes)) == bytes.length;
  }

  public boolean isUnicode() {
    return UNICODE.contains(charset);
  }

  /** The bytes in one code unit. A line ends only at a multiple of it. */
  public int unitBytes() {
    if (charset.equals(UTF_8) || !isUnicode()) {
      return 1;
    }
    return charset.equals(UTF_16LE) || charset.equals(UTF_16BE) ? 2 : 4;
  }

  /** Bytes of a file, from the start of a code unit on. */
  public Units units(byte[] bytes) {
    boolean bigEndian = charset.equals(UTF_16BE) || charset.equals(UTF_32BE);
    var order = bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    return new Units(ByteBuffer.wrap(bytes).order(order), unitBytes());
  }

  /** Bytes that are not valid in the encoding become U+FFFD. */
  public String decode(byte[] bytes, int start, int end) {
    return new String(bytes, start, end - start, charset);
  }

  /** Refuses text that the encoding cannot hold, instead of writing question marks. */
  public byte[] encode(String text) {
    if (!isUnicode()) {
      CharsetEncoder encoder = charset.newEncoder();
      for (int letter : text.codePoints().filter(code -> code >= 0x80).distinct().toArray()) {
        if (!encoder.canEncode(Character.toString(letter))) {
          throw new Refusal(
              ErrorCode.ENCODING_ERROR,
              "The file is saved as %s, which cannot hold '%c' (U+%04X)."
                  .formatted(name(), letter, letter),
              "Leave it out, or convert the file: write_file with mode=rewrite and encoding=utf-8.");
        }
      }
    }
    return text.getBytes(charset);
  }

  /** Lines must end as in ASCII, and no byte's meaning may depend on an earlier escape. */
  private static boolean canBeSpliced(Charset charset) {
    return charset.canEncode()
        && !charset.name().matches(".*(2022|5022|JIS_X0212).*")
        && Arrays.equals("\n".getBytes(charset), new byte[] {'\n'});
  }

  /** A log with a torn character in it is still UTF-8, so the majority decides. */
  private static boolean isUtf8(ByteBuffer bytes, boolean mayEndInCharacter) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    CharBuffer text = CharBuffer.allocate(DECODED_AT_ONCE);
    long valid = 0;
    long invalid = 0;
    while (true) {
      CoderResult result =
          decoder.decode(bytes.position(firstNonAscii(bytes)), text.clear(), false);
      for (int i = 0; i < text.position(); i++) {
        valid += text.get(i) >= 0x80 ? 1 : 0;
      }
      if (result.isError()) {
        invalid++;
        bytes.position(bytes.position() + result.length());
      } else if (result.isUnderflow()) {
        return valid > invalid || (invalid == 0 && (mayEndInCharacter || !bytes.hasRemaining()));
      }
    }
  }

  private static int firstNonAscii(ByteBuffer bytes) {
    int at = bytes.position();
    while (at + Long.BYTES <= bytes.limit() && (bytes.getLong(at) & HIGH_BITS) == 0) {
      at += Long.BYTES;
    }
    while (at < bytes.limit() && bytes.get(at) >= 0) {
      at++;
    }
    return at;
  }

  private static boolean hasNul(ByteBuffer bytes, int start, int end) {
    int at = start;
    long zeros = 0;
    // A loop of this form, with no early exit, is one that the compiler unrolls.
    for (int last = end - Long.BYTES; at <= last; at += Long.BYTES) {
      long word = bytes.getLong(at);
      zeros |= (word - LOW_BITS) & ~word;
    }
    while (at < end && bytes.get(at) != 0) {
      at++;
    }
    return (zeros & HIGH_BITS) != 0 || at < end;
  }
}
