package dev.fleetbridge.runtime.control;

import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.mcp.RpcError;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits a stream into MCP's one-line messages, holding no more than the limit of any line. */
public final class Lines {
  private final InputStream in;
  private final byte[] buffer = new byte[16 * 1024];
  private int start;
  private int end;

  public Lines(InputStream in) {
    this.in = in;
  }

  /**
   * The next line that is not blank, or null at the end. One over the limit is skipped and refused.
   */
  public byte @Nullable [] next() throws IOException {
    var line = new ByteArrayOutputStream();
    long length = 0;
    boolean blank = true;
    while (start < end || fill()) {
      int stop = start;
      for (; stop < end && buffer[stop] != '\n'; stop++) {
        blank &= buffer[stop] == ' ' || buffer[stop] == '\r' || buffer[stop] == '\t';
      }
      length += stop - start;
      if (length <= Limits.MESSAGE_BYTES) {
        line.write(buffer, start, stop - start);
      }
      start = Math.min(stop + 1, end);
      if (stop < end && !blank) {
        break;
      }
    }
    if (length > Limits.MESSAGE_BYTES) {
      throw RpcError.tooLarge();
    }
    return blank ? null : line.toByteArray();
  }

  public static void write(OutputStream out, byte[] message) throws IOException {
    byte[] line = Arrays.copyOf(message, message.length + 1);
    line[message.length] = '\n';
    out.write(line);
    out.flush();
  }

  private boolean fill() throws IOException {
    start = 0;
    end = Math.max(0, in.read(buffer));
    return end > 0;
  }
}
