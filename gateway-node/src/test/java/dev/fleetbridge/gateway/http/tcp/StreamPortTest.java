package dev.fleetbridge.gateway.http.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.util.ByteString;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StreamPortTest {
  private static final int PATIENCE_MILLIS = 30_000;
  private static final int MAX_CONNECTIONS = 3;
  private static ActorSystem<Void> system;

  private InetSocketAddress address;
  private StreamPort port;

  @BeforeAll
  static void start() {
    system =
        ActorSystem.create(
            Behaviors.empty(),
            "test",
            ConfigFactory.parseString("pekko.actor.provider = local")
                .withFallback(ConfigFactory.load("fleetbridge-gateway")));
  }

  @AfterAll
  static void stop() {
    system.terminate();
  }

  @BeforeEach
  void openAnEchoPort() throws IOException {
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = (InetSocketAddress) free.getLocalSocketAddress();
    }
    port =
        StreamPort.open(
            system,
            address,
            MAX_CONNECTIONS,
            (_, speaksFor) ->
                Flow.of(ByteString.class)
                    .map(
                        bytes -> {
                          speaksFor.accept("party " + bytes.head());
                          return bytes;
                        }));
  }

  @Test
  void a_peer_that_does_not_read_is_held_back_and_later_gets_every_byte_in_order()
      throws Exception {
    byte[] sent = new byte[48 << 20];
    new Random(1).nextBytes(sent);
    try (Socket greedy = connect();
        Socket other = connect()) {
      var writing =
          CompletableFuture.runAsync(
              () -> writeAndHalfClose(greedy, sent), Thread::startVirtualThread);
      for (int i = 0; i < 200; i++) {
        other.getOutputStream().write(i);
        assertThat(other.getInputStream().read()).isEqualTo(i);
      }
      assertThat(writing).isNotDone();

      assertThat(Arrays.equals(greedy.getInputStream().readAllBytes(), sent)).isTrue();
    }
  }

  @Test
  void finishing_ends_quiet_connections_and_those_that_were_reset_and_takes_no_new_one()
      throws Exception {
    try (Socket quiet = connect()) {
      try (Socket reset = connect()) {
        reset.setSoLinger(true, 0);
        reset.getOutputStream().write(1);
        assertThat(reset.getInputStream().read()).isOne();
      }

      CompletableFuture<Void> finished = port.finish();

      assertThat(quiet.getInputStream().read()).isEqualTo(-1);
      finished.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
      assertThatThrownBy(this::connect).hasMessageContaining("refused");
    }
  }

  @Test
  void a_full_port_closes_the_oldest_connection_of_the_party_that_holds_the_most()
      throws IOException {
    try (Socket modest = connectAs(1);
        Socket greedyFirst = connectAs(2);
        Socket greedySecond = connectAs(2)) {
      assertThat(echo(greedyFirst, 2)).isEqualTo(2);

      try (Socket newcomer = connectAs(3)) {
        assertThat(greedyFirst.getInputStream().read()).isEqualTo(-1);
        assertThat(List.of(echo(modest, 1), echo(greedySecond, 2), echo(newcomer, 3)))
            .containsExactly(1, 2, 3);
      }
    }
  }

  private Socket connectAs(int party) throws IOException {
    Socket socket = connect();
    assertThat(echo(socket, party)).isEqualTo(party);
    return socket;
  }

  private static int echo(Socket socket, int value) throws IOException {
    socket.getOutputStream().write(value);
    return socket.getInputStream().read();
  }

  private Socket connect() throws IOException {
    var socket = new Socket(address.getAddress(), address.getPort());
    socket.setSoTimeout(PATIENCE_MILLIS);
    return socket;
  }

  private static void writeAndHalfClose(Socket socket, byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
      socket.shutdownOutput();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
