package dev.fleetbridge.device.uplink;

import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.runtime.link.Wire;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Future;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** A connection to a gateway, and its answer to the first frame. */
public record Dial(Wire wire, Frame answer) {
  private static final Duration LIMIT = Duration.ofSeconds(10);

  /** How a device knows its gateway: by the authority with this pin. */
  public record Trust(SSLContext tls, String pin) {}

  /** One deadline covers connecting, the proxy, the handshake and the answer. */
  public static Dial open(String gateway, @Nullable URI proxy, Trust trust, Frame first)
      throws IOException {
    var plain = new Socket(Proxy.NO_PROXY);
    Future<?> deadline = Wire.closeAfter(plain, LIMIT);
    try {
      int colon = gateway.lastIndexOf(':');
      String host = gateway.substring(0, colon);
      int port = Integer.parseInt(gateway.substring(colon + 1));
      if (proxy == null) {
        plain.connect(new InetSocketAddress(host, port));
      } else {
        ConnectProxy.tunnel(plain, proxy, host, port);
      }
      SSLSocket secured = Tls.over(trust.tls(), plain, true);
      var parameters = secured.getSSLParameters();
      parameters.setApplicationProtocols(new String[] {Tls.protocolTrusting(trust.pin())});
      secured.setSSLParameters(parameters);
      Wire wire = Wire.over(plain, secured);
      secured.startHandshake();
      wire.write(first);
      Frame answer = wire.read();
      // During a failover a gateway may have to wait before it can welcome a device.
      while (answer.hasHeartbeat()) {
        answer = wire.read();
      }
      return new Dial(wire, answer);
    } catch (IOException e) {
      Wire.closeQuietly(plain);
      throw deadline.isDone()
          ? new SocketTimeoutException("no answer within " + LIMIT.toSeconds() + " s")
          : e;
    } finally {
      deadline.cancel(false);
    }
  }
}
