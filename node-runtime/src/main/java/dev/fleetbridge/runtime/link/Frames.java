package dev.fleetbridge.runtime.link;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Goodbye;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;

/** Frames on a byte stream: a four-byte length, then the Protobuf message. */
public final class Frames {
  /** Larger messages travel as chunks of this size. */
  static final int CHUNK_BYTES = 64 * 1024;

  static final int MAX_FRAME_BYTES = 2 * CHUNK_BYTES;

  /** A whole MCP request, with room for its envelope. */
  static final int MAX_MESSAGE_BYTES = Limits.MESSAGE_BYTES + CHUNK_BYTES;

  private Frames() {}

  public static Frame read(InputStream in) throws IOException {
    var data = new DataInputStream(in);
    int length = data.readInt();
    if (length < 0 || length > MAX_FRAME_BYTES) {
      throw new ProtocolException(
          "a frame of %s bytes is over the limit of %d"
              .formatted(Integer.toUnsignedString(length), MAX_FRAME_BYTES));
    }
    byte[] bytes = new byte[length];
    data.readFully(bytes);
    return parse(bytes);
  }

  /** The frame's byte fields point into the array, which must not change afterwards. */
  static Frame parse(byte[] bytes) throws IOException {
    CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes).newCodedInput();
    in.enableAliasing(true);
    return Frame.parseFrom(in);
  }

  /** Writes the frames at once, so that they share TLS records and system calls. */
  public static void write(OutputStream out, List<Frame> frames) throws IOException {
    int size = 0;
    for (Frame frame : frames) {
      size += Integer.BYTES + frame.getSerializedSize();
    }
    var bytes = ByteBuffer.allocate(size);
    for (Frame frame : frames) {
      int length = frame.getSerializedSize();
      bytes.putInt(length);
      frame.writeTo(
          com.google.protobuf.CodedOutputStream.newInstance(
              bytes.array(), bytes.position(), length));
      bytes.position(bytes.position() + length);
    }
    out.write(bytes.array());
  }

  public static Frame goodbye(Problem problem, boolean permanent) {
    return Frame.newBuilder()
        .setGoodbye(
            Goodbye.newBuilder()
                .setCode(problem.code().name())
                .setMessage(problem.message())
                .setRemedy(problem.remedy())
                .setPermanent(permanent))
        .build();
  }

  public static Problem problemOf(Goodbye goodbye) {
    return Problem.of(goodbye.getCode(), goodbye.getMessage(), goodbye.getRemedy());
  }
}
