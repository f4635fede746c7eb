package dev.fleetbridge.gateway.links;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.link.Wire;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens listening sockets, and serves each connection on a thread of its own. */
public final class Listeners {
  private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);
  private static final int BACKLOG = 1024;
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

  /**
   * A virtual thread wakes through a poller, which is slower; but thousands of them cost little.
   */
  private static final int MAX_ON_OWN_THREADS = 64;

  private static final ThreadFactory OWN_THREADS = Pools.daemons("connection");
  private static final ThreadFactory VIRTUAL_THREADS = Thread.ofVirtual().factory();

  private Listeners() {}

  static ThreadFactory threadsLikeThisOne() {
    return Thread.currentThread().isVirtual() ? VIRTUAL_THREADS : OWN_THREADS;
  }

  public static ServerSocket bind(InetAddress address, int port, String flag) throws IOException {
    var server = new ServerSocket();
    try {
      server.setReuseAddress(true);
      server.bind(new InetSocketAddress(address, port), BACKLOG);
      return server;
    } catch (BindException e) {
      server.close();
      throw cannotListen(address, port, flag, e);
    }
  }

  public static Refusal cannotListen(InetAddress address, int port, String flag, Throwable cause) {
    return new Refusal(
        ErrorCode.PORT_IN_USE,
        "Cannot listen on %s:%d: %s.".formatted(address.getHostAddress(), port, cause.getMessage()),
        "Stop the program that holds the port, or choose another with " + flag + ".");
  }

  public static InetAddress resolve(String host, String key) {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "%s is %s, which is not a known address.".formatted(key, Names.quote(host)),
          "Give a host name or IP address, with no port.");
    }
  }

  public static boolean isLoopback(String host) {
    return host.equalsIgnoreCase("localhost")
        || literal(host).filter(InetAddress::isLoopbackAddress).isPresent();
  }

  /** Refuses, as a fault in the config, a host that nobody could dial. */
  public static void requireDiallable(String host, String byWhom) {
    if (!host.matches("[\\w.-]+|\\[?[0-9A-Fa-f.]*(:[0-9A-Fa-f.]*){2,7}]?")
        || host.equals("0.0.0.0")
        || host.equals("::")) {
      throw new IllegalArgumentException(
          "host must be a name or IP address that "
              + byWhom
              + " can dial, with no scheme or port.");
    }
  }

  /** An IPv6 address stands in brackets. */
  public static String inUrl(String host) {
    return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
  }

  public static String address(String host, int port) {
    return inUrl(host) + ":" + port;
  }

  /** Where to listen for those who dial the host: what the config's key says, if it is set. */
  public static InetAddress toBind(String host, @Nullable String bind, String key)
      throws SocketException {
    return bind == null ? reachableAs(host) : resolve(bind, key);
  }

  /** The narrowest address that those dialling the host can reach. A name is never looked up. */
  private static InetAddress reachableAs(String host) throws SocketException {
    Optional<InetAddress> literal = literal(host);
    if (isLoopback(host)) {
      return literal.orElse(InetAddress.getLoopbackAddress());
    }
    return literal.isPresent() && NetworkInterface.getByInetAddress(literal.get()) != null
        ? literal.get()
        : new InetSocketAddress(0).getAddress();
  }

  private static Optional<InetAddress> literal(String host) {
    try {
      return Optional.of(InetAddress.ofLiteral(host));
    } catch (IllegalArgumentException aName) {
      return Optional.empty();
    }
  }

  /** Accepts until the socket is closed. Past the cap, a connection is closed at once. */
  public static void serve(
      ServerSocket server, String name, int maxConnections, Consumer<Socket> handler) {
    var slots = new Semaphore(maxConnections);
    Pools.daemons(name)
        .newThread(
            () -> {
              while (!server.isClosed()) {
                acceptOne(server, slots, maxConnections, handler);
              }
            })
        .start();
  }

  private static void acceptOne(
      ServerSocket server, Semaphore slots, int maxConnections, Consumer<Socket> handler) {
    try {
      Socket socket = server.accept();
      if (!slots.tryAcquire()) {
        socket.close();
        return;
      }
      ThreadFactory threads =
          maxConnections - slots.availablePermits() <= MAX_ON_OWN_THREADS
              ? OWN_THREADS
              : VIRTUAL_THREADS;
      threads
          .newThread(
              () -> {
                try {
                  handler.accept(socket);
                } finally {
                  Wire.closeQuietly(socket);
                  slots.release();
                }
              })
          .start();
    } catch (IOException e) {
      if (!server.isClosed()) {
        LOG.warn("Cannot accept a connection: {}", e.toString());
        LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
      }
    }
  }
}
