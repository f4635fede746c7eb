package dev.fleetbridge.gateway.links;

import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.link.Wire;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the connections of a listening socket, until that is closed. */
public final class Acceptor {
  private static final Logger LOG = LoggerFactory.getLogger(Acceptor.class);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

  /**
   * A virtual thread wakes through a poller, which is slower; but thousands of them cost little.
   */
  private static final int MAX_ON_OWN_THREADS = 64;

  private static final ThreadFactory OWN_THREADS = Pools.daemons("connection");
  private static final ThreadFactory VIRTUAL_THREADS = Thread.ofVirtual().factory();

  private Acceptor() {}

  /** Owns the socket, unless it throws. No other connection is accepted meanwhile. */
  public interface Taker {
    void take(Socket socket) throws IOException;
  }

  public static void start(ServerSocket server, String name, Taker taker) {
    Pools.daemons(name).newThread(() -> acceptAll(server, taker)).start();
  }

  /** Serves each connection on a thread of its own. Past the cap, one is closed at once. */
  public static void serve(
      ServerSocket server, String name, int maxConnections, Consumer<Socket> handler) {
    var open = new AtomicInteger();
    start(
        server,
        name,
        socket -> {
          if (open.get() >= maxConnections) {
            socket.close();
            return;
          }
          Runnable serving =
              () -> {
                try {
                  handler.accept(socket);
                } finally {
                  Wire.closeQuietly(socket);
                  open.decrementAndGet();
                }
              };
          (open.get() < MAX_ON_OWN_THREADS ? OWN_THREADS : VIRTUAL_THREADS)
              .newThread(serving)
              .start();
          // Only now, so that a thread that cannot be started takes no place.
          open.incrementAndGet();
        });
  }

  static ThreadFactory threadsLikeThisOne() {
    return Thread.currentThread().isVirtual() ? VIRTUAL_THREADS : OWN_THREADS;
  }

  private static void acceptAll(ServerSocket server, Taker taker) {
    while (!server.isClosed()) {
      Socket socket = null;
      try {
        socket = server.accept();
        taker.take(socket);
      } catch (IOException | RuntimeException | OutOfMemoryError failure) {
        // A machine that is out of threads for a moment must not leave the port deaf for good.
        Optional.ofNullable(socket).ifPresent(Wire::closeQuietly);
        if (!server.isClosed()) {
          LOG.warn("Cannot accept a connection: {}", failure.toString());
          LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
        }
      }
    }
  }
}
