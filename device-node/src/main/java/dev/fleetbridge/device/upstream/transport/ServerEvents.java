package dev.fleetbridge.device.upstream.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.mcp.RpcError;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** Reads a text/event-stream, holding no more than the limit of any event. */
final class ServerEvents {
  private static final byte[] DATA = "data:".getBytes(UTF_8);

  private final Consumer<byte[]> events;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final ByteArrayOutputStream data = new ByteArrayOutputStream();

  private ServerEvents(Consumer<byte[]> events) {
    this.events = events;
  }

  /** Gives the data of each event, until the stream ends. */
  static void read(InputStream stream, Consumer<byte[]> events) throws IOException {
    var reader = new ServerEvents(events);
    var buffer = new byte[16 * 1024];
    boolean afterReturn = false;
    for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
      int start = 0;
      for (int i = 0; i < count; i++) {
        if (buffer[i] == '\r' || buffer[i] == '\n') {
          reader.append(buffer, start, i);
          start = i + 1;
          if (!afterReturn || buffer[i] == '\r') {
            reader.endLine();
          }
        }
        afterReturn = buffer[i] == '\r';
      }
      reader.append(buffer, start, count);
    }
  }

  private void append(byte[] buffer, int from, int to) {
    if (line.size() + data.size() + to - from > Limits.MESSAGE_BYTES) {
      throw RpcError.tooLarge();
    }
    line.write(buffer, from, to - from);
  }

  private void endLine() {
    byte[] text = line.toByteArray();
    line.reset();
    if (text.length == 0 && data.size() > 0) {
      events.accept(data.toByteArray());
      data.reset();
    } else if (text.length >= DATA.length
        && Arrays.equals(text, 0, DATA.length, DATA, 0, DATA.length)) {
      data.write(text, DATA.length, text.length - DATA.length);
      data.write('\n');
    }
  }
}
