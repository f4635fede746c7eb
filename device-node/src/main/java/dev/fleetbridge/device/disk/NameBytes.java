package dev.fleetbridge.device.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.regex.Pattern;

/**
 * Linux names are bytes. One that is not UTF-8 gets a private-use character for each odd byte, so
 * that it can still be listed, opened, moved and deleted.
 */
public final class NameBytes {
  private static final int ESCAPES = 0x10FF00;
  private static final char ESCAPE_LEAD = Character.highSurrogate(ESCAPES);
  private static final char REPLACEMENT = 0xFFFD;

  /**
   * Finds the characters that stand for odd bytes. No JDK call or argument can hold such a name.
   */
  public static final Pattern ODD_BYTE = Pattern.compile("[\\x{10FF80}-\\x{10FFFF}]");

  private NameBytes() {}

  /** The one spelling of the name that this text stands for. */
  public static String canonical(String name) {
    if (name.indexOf(ESCAPE_LEAD) < 0) {
      return name;
    }
    byte[] bytes = encode(name);
    return decode(bytes, 0, bytes.length);
  }

  /** The bytes that the kernel knows a name or a path by. */
  public static byte[] encode(String name) {
    if (name.indexOf(ESCAPE_LEAD) < 0) {
      return name.getBytes(UTF_8);
    }
    var bytes = new ByteArrayOutputStream();
    for (int letter : name.codePoints().toArray()) {
      if (isEscape(letter)) {
        bytes.write(letter - ESCAPES);
      } else {
        bytes.writeBytes(Character.toString(letter).getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  static String decode(byte[] bytes, int start, int length) {
    String plain = new String(bytes, start, length, UTF_8);
    if (plain.indexOf(REPLACEMENT) < 0 && plain.indexOf(ESCAPE_LEAD) < 0) {
      return plain;
    }
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer rest = ByteBuffer.wrap(bytes, start, length);
    var name = new StringBuilder();
    while (rest.hasRemaining()) {
      CharBuffer valid = CharBuffer.allocate(length);
      decoder.reset().decode(rest, valid, true);
      valid.flip().codePoints().forEach(letter -> appendLetter(name, letter));
      if (rest.hasRemaining()) {
        appendEscape(name, rest.get());
      }
    }
    return name.toString();
  }

  private static void appendLetter(StringBuilder name, int letter) {
    if (!isEscape(letter)) {
      name.appendCodePoint(letter);
      return;
    }
    for (byte part : Character.toString(letter).getBytes(UTF_8)) {
      appendEscape(name, part);
    }
  }

  private static void appendEscape(StringBuilder name, byte odd) {
    name.appendCodePoint(ESCAPES + Byte.toUnsignedInt(odd));
  }

  /** ASCII is never escaped, so no escape can stand for a slash or a dot. */
  private static boolean isEscape(int letter) {
    return letter >= ESCAPES + 0x80;
  }
}
