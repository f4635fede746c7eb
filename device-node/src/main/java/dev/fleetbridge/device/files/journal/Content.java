package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.protocol.Sha256;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/** Bytes that can be streamed any number of times without being held in memory. */
public interface Content {
  int CHUNK_BYTES = 64 * 1024;
  Content NONE = of(new byte[0]);

  long size();

  void writeTo(Sink sink) throws IOException;

  /** Takes all of a buffer before it returns. */
  interface Sink {
    void accept(ByteBuffer bytes) throws IOException;
  }

  /** Fills a buffer from a position, and says how many bytes it read; none or fewer at the end. */
  interface Source {
    int read(ByteBuffer into, long position) throws IOException;
  }

  static Content of(byte[] bytes) {
    return of(
        (into, position) -> {
          int count = into.remaining();
          into.put(bytes, (int) position, count);
          return count;
        },
        0,
        bytes.length);
  }

  /** The whole of an open file. It is shorter than its size if the file shrinks meanwhile. */
  static Content of(OpenFile file) {
    return of(file::read, 0, file.opened().size());
  }

  static Content of(Source source, long start, long size) {
    return new Content() {
      @Override
      public long size() {
        return size;
      }

      @Override
      public void writeTo(Sink sink) throws IOException {
        ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(size, CHUNK_BYTES));
        long done = 0;
        while (done < size) {
          chunk.clear().limit((int) Math.min(size - done, chunk.capacity()));
          int count = source.read(chunk, start + done);
          if (count <= 0) {
            return;
          }
          sink.accept(chunk.flip());
          done += count;
        }
      }
    };
  }

  default String sha256() throws IOException {
    MessageDigest digest = Sha256.newDigest();
    writeTo(digest::update);
    return Sha256.hex(digest);
  }
}
