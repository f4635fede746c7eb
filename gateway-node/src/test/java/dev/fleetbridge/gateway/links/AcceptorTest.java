package dev.fleetbridge.gateway.links;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AcceptorTest {
  private static final int PATIENCE_MILLIS = 30_000;
  private static final int GREETING = 7;

  @AutoClose private final ServerSocket server;

  AcceptorTest() throws IOException {
    server = Listeners.bind(InetAddress.getLoopbackAddress(), 0, "--port");
  }

  @Test
  void a_connection_that_gets_no_thread_is_closed_and_the_next_is_served() throws IOException {
    var failed = new AtomicBoolean();
    Acceptor.start(
        server,
        "test",
        socket -> {
          if (!failed.getAndSet(true)) {
            throw new OutOfMemoryError("unable to create native thread");
          }
          try (socket) {
            socket.getOutputStream().write(GREETING);
          }
        });

    try (Socket first = connect();
        Socket second = connect()) {
      assertThat(first.getInputStream().read()).isEqualTo(-1);
      assertThat(second.getInputStream().read()).isEqualTo(GREETING);
    }
  }

  @Test
  void past_the_cap_a_connection_is_closed_at_once() throws IOException {
    Acceptor.serve(
        server,
        "test",
        1,
        socket -> {
          try {
            socket.getInputStream().transferTo(socket.getOutputStream());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });

    try (Socket first = connect();
        Socket second = connect()) {
      assertThat(second.getInputStream().read()).isEqualTo(-1);
      first.getOutputStream().write(GREETING);
      assertThat(first.getInputStream().read()).isEqualTo(GREETING);
    }
  }

  private Socket connect() throws IOException {
    var socket = new Socket(server.getInetAddress(), server.getLocalPort());
    socket.setSoTimeout(PATIENCE_MILLIS);
    return socket;
  }
}
