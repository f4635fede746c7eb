package dev.fleetbridge.device.uplink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.runtime.link.HttpHead;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Opens a tunnel through an HTTP proxy, which then sees only TLS. The JDK's own tunnel is not used,
 * because it takes credentials only from process-wide settings and cannot be given a deadline.
 */
public final class ConnectProxy {
  private static final int MAX_ANSWER_BYTES = 16 * 1024;
  private static final int DEFAULT_PORT = 80;
  private static final int MAX_PORT = 65_535;
  private static final Pattern ACCEPTED = Pattern.compile("HTTP/1\\.[01] 2\\d\\d\\b");

  private ConnectProxy() {}

  /** Checks the owner's setting. The refusal leaves it out, since it may hold a password. */
  public static @Nullable URI parse(@Nullable String setting) {
    if (setting == null) {
      return null;
    }
    try {
      var proxy = new URI(setting);
      if ("http".equals(proxy.getScheme())
          && proxy.getHost() != null
          && proxy.getPort() <= MAX_PORT) {
        return proxy;
      }
    } catch (URISyntaxException malformed) {
      // It gets the same advice as any other wrong form.
    }
    throw new Refusal(
        ErrorCode.INVALID_CONFIG,
        "The proxy is not an http:// address.",
        "Write http://host:port or http://user:password@host:port, with special characters percent-encoded.");
  }

  static InetSocketAddress addressOf(URI proxy) {
    return new InetSocketAddress(
        proxy.getHost(), proxy.getPort() < 0 ? DEFAULT_PORT : proxy.getPort());
  }

  static void tunnel(Socket socket, URI proxy, String host, int port) throws IOException {
    socket.connect(addressOf(proxy));
    String target =
        (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
    String login =
        proxy.getUserInfo() == null
            ? ""
            : "Proxy-Authorization: Basic "
                + Base64.getEncoder().encodeToString(proxy.getUserInfo().getBytes(UTF_8))
                + "\r\n";
    socket
        .getOutputStream()
        .write(
            ("CONNECT " + target + " HTTP/1.1\r\nHost: " + target + "\r\n" + login + "\r\n")
                .getBytes(UTF_8));
    String answer = HttpHead.read(socket.getInputStream(), MAX_ANSWER_BYTES);
    if (!ACCEPTED.matcher(answer).lookingAt()) {
      throw new ProtocolException(
          "the proxy answered "
              + Names.quote(Visible.escape(answer.lines().findFirst().orElse(""))));
    }
  }
}
