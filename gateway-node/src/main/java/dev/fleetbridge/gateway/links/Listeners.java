package dev.fleetbridge.gateway.links;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Opens listening sockets, and works out the addresses for them. */
public final class Listeners {
  public static final int BACKLOG = 1024;

  private Listeners() {}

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
}
