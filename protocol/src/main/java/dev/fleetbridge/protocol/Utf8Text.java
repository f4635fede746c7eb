package dev.fleetbridge.protocol;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.UTF8JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A reply's text on its way into JSON. Escaping it a character at a time was an eighth of a read,
 * so this looks at eight bytes at once, and never decodes them.
 */
public final class Utf8Text extends JsonSerializable.Base {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final int LONGEST_ESCAPE = 6;
  private static final byte[][] ESCAPES =
      IntStream.rangeClosed(0, '\\')
          .mapToObj(
              letter -> JsonStringEncoder.getInstance().quoteAsUTF8(Character.toString(letter)))
          .toArray(byte[][]::new);

  private final ByteString text;

  public Utf8Text(ByteString text) {
    this.text = text;
  }

  @Override
  public void serialize(JsonGenerator json, SerializerProvider provider) throws IOException {
    if (!(json instanceof UTF8JsonGenerator) || !text.isValidUtf8()) {
      json.writeString(text.toStringUtf8());
      return;
    }
    int size = text.size();
    // The padding lets the last word be read whole, and is where the last run ends.
    byte[] in = new byte[size + Long.BYTES];
    text.copyTo(in, 0);
    byte[] out = new byte[size + size / 8 + 2 * Long.BYTES];
    int written = 0;
    for (int at = 0; ; ) {
      if (written + Long.BYTES + LONGEST_ESCAPE > out.length) {
        out = Arrays.copyOf(out, 2 * out.length);
      }
      long word = (long) WORDS.get(in, at);
      WORDS.set(out, written, word);
      long special =
          below(word, ' ') | below(word ^ (ONES * '"'), 1) | below(word ^ (ONES * '\\'), 1);
      if (special == 0) {
        at += Long.BYTES;
        written += Long.BYTES;
        continue;
      }
      int plain = Long.numberOfTrailingZeros(special) / Byte.SIZE;
      at += plain;
      written += plain;
      if (at == size) {
        break;
      }
      for (byte part : ESCAPES[in[at++]]) {
        out[written++] = part;
      }
    }
    json.writeRawUTF8String(out, 0, written);
  }

  /** Its lowest set bit is in the first byte that is less than the bound. */
  private static long below(long word, int bound) {
    return (word - ONES * bound) & ~word & (ONES << 7);
  }

  @Override
  public void serializeWithType(
      JsonGenerator json, SerializerProvider provider, TypeSerializer type) throws IOException {
    serialize(json, provider);
  }
}
