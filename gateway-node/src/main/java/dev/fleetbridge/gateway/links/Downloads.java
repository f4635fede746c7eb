package dev.fleetbridge.gateway.links;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.install.Archives;
import dev.fleetbridge.runtime.link.HttpHead;
import dev.fleetbridge.runtime.link.Wire;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives a machine that has no Fleetbridge yet the archives, each under its hash, over plain HTTP.
 */
public final class Downloads {
  /** How a request starts, and no TLS handshake does. */
  static final int FIRST_BYTE = 'G';

  private static final int MAX_AT_ONCE = 16;
  private static final int MAX_HEAD_BYTES = 8192;
  private static final Duration LIMIT = Duration.ofMinutes(15);
  private static final Pattern REQUEST = Pattern.compile("ET /([0-9a-f]{64}) HTTP/1\\.[01]\r\n");

  private final Home home;
  private final Semaphore slots = new Semaphore(MAX_AT_ONCE);

  public Downloads(Home home) {
    this.home = home;
  }

  /**
   * Answers a request whose first byte has been read. The greeting's deadline ends with its head.
   */
  void serve(Socket socket, Future<?> greetingDeadline) throws IOException {
    Matcher request = REQUEST.matcher(HttpHead.read(socket.getInputStream(), MAX_HEAD_BYTES));
    Optional<Path> file =
        request.lookingAt()
            ? Archives.current(home).flatMap(archives -> archives.fileWithHash(request.group(1)))
            : Optional.empty();
    greetingDeadline.cancel(false);
    OutputStream out = socket.getOutputStream();
    if (file.isEmpty()) {
      out.write(head("404 Not Found", 0));
    } else if (!slots.tryAcquire()) {
      out.write(head("503 Service Unavailable", 0));
    } else {
      Future<?> deadline = Wire.closeAfter(socket, LIMIT);
      try {
        out.write(head("200 OK", Files.size(file.get())));
        Files.copy(file.get(), out);
      } finally {
        deadline.cancel(false);
        slots.release();
      }
    }
  }

  private static byte[] head(String status, long length) {
    return "HTTP/1.1 %s\r\nContent-Type: application/octet-stream\r\nContent-Length: %d\r\nConnection: close\r\n\r\n"
        .formatted(status, length)
        .getBytes(US_ASCII);
  }
}
