package dev.fleetbridge.device.uplink;

import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.runtime.link.Wire;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.Future;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** A connection to the gateway, and the gateway's answer to the first frame on it. */
public record Dial(Wire wire, Frame answer) {
  private static final Duration LIMIT = Duration.ofSeconds(10);

  /** One deadline covers connecting, the handshake and the answer. */
  public static Dial open(String host, int port, SSLContext tls, Frame first) throws IOException {
    var plain = new Socket();
    Future<?> deadline = Wire.closeAfter(plain, LIMIT);
    try {
      plain.connect(new InetSocketAddress(host, port));
      SSLSocket secured = Tls.over(tls, plain, true);
      secured.startHandshake();
      Wire wire = Wire.over(plain, secured);
      wire.write(first);
      return new Dial(wire, wire.read());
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
