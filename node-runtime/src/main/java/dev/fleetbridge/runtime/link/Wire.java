package dev.fleetbridge.runtime.link;

import dev.fleetbridge.protocol.link.Frame;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * A connected socket and the streams over it, which are TLS outside tests. Closing goes to the
 * plain socket, because closing a TLS one waits for a writer that a dead peer may have blocked.
 */
public record Wire(Socket socket, InputStream in, OutputStream out) implements AutoCloseable {
  private static final int TLS_RECORD_BYTES = 16 * 1024;

  public static Wire over(Socket plain, Socket secured) throws IOException {
    plain.setTcpNoDelay(true);
    return new Wire(
        plain,
        new BufferedInputStream(secured.getInputStream(), TLS_RECORD_BYTES),
        secured.getOutputStream());
  }

  public void write(Frame frame) throws IOException {
    Frames.write(out, List.of(frame));
  }

  public Frame read() throws IOException {
    return Frames.read(in);
  }

  /** Closes the socket after the limit, unless the returned future is cancelled first. */
  public static Future<?> closeAfter(Socket socket, Duration limit) {
    return ForkJoinPool.commonPool()
        .schedule(() -> closeQuietly(socket), limit.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    closeQuietly(socket);
  }

  public static void closeQuietly(Socket socket) {
    try {
      socket.close();
    } catch (IOException alreadyBroken) {
      // The descriptor is released either way, and nobody is left to tell.
    }
  }
}
