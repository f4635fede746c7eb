package dev.fleetbridge.runtime.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.link.Chunk;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SocketLinkTest {
  private static final Duration LONG = Duration.ofSeconds(60);

  @AutoClose private Wire near;
  @AutoClose private Wire far;
  private final BlockingQueue<Frame> received = new LinkedBlockingQueue<>();

  @BeforeEach
  void connect() throws IOException {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var dialled = new Socket(server.getInetAddress(), server.getLocalPort());
      Socket accepted = server.accept();
      near = Wire.over(dialled, dialled);
      far = Wire.over(accepted, accepted);
    }
  }

  @Test
  void a_small_frame_overtakes_a_large_one_and_both_arrive_whole() throws InterruptedException {
    var sender = new SocketLink(near, LONG);
    Frame large = reply("large", 10_000_000);
    sender.send(large);
    sender.send(reply("small", 10));
    var _ = run(sender);
    var _ = run(new SocketLink(far, LONG));

    assertThat(received.take()).isEqualTo(reply("small", 10));
    assertThat(received.take().equals(large)).isTrue();
  }

  @Test
  void a_peer_that_gives_no_credit_gets_no_more_chunks_but_still_gets_small_frames()
      throws IOException {
    var sender = new SocketLink(near, LONG);
    sender.send(reply("large", 10_000_000));
    var _ = run(sender);
    for (int i = 0; i < Outbox.CREDIT_CHUNKS; i++) {
      assertThat(far.read().hasChunk()).isTrue();
    }

    sender.send(reply("small", 10));

    assertThat(far.read()).isEqualTo(reply("small", 10));
  }

  @Test
  void a_full_queue_refuses_large_frames_first() {
    var sender = new SocketLink(near, LONG);
    Frame large = reply("large", 15_000_000);

    assertThat(Stream.generate(() -> sender.send(large)).limit(4))
        .containsExactly(true, true, true, false);
    assertThat(sender.send(reply("small", 10))).isTrue();
  }

  @Test
  void an_oversized_frame_ends_the_link_with_the_reason() throws IOException {
    CompletableFuture<String> ended = run(new SocketLink(near, LONG));
    far.write(reply("fits", Frames.MAX_FRAME_BYTES - 100));
    far.out().write(new byte[] {0x7f, 0, 0, 0});

    assertThat(ended.join()).contains("over the limit");
    assertThat(received).hasSize(1);
  }

  @Test
  void endless_chunks_end_the_link() {
    CompletableFuture<String> ended = run(new SocketLink(near, LONG));
    Frame chunk =
        Frame.newBuilder()
            .setChunk(Chunk.newBuilder().setData(ByteString.copyFrom(new byte[Frames.CHUNK_BYTES])))
            .build();

    assertThatThrownBy(
            () -> {
              for (int i = 0; i < 10_000; i++) {
                far.write(chunk);
              }
            })
        .isInstanceOf(IOException.class);
    assertThat(ended.join()).contains("message is over the limit");
  }

  @Test
  void a_silent_peer_is_sent_heartbeats_and_then_dropped() throws IOException {
    CompletableFuture<String> ended = run(new SocketLink(near, Duration.ofSeconds(1)));

    assertThat(far.read().hasHeartbeat()).isTrue();
    assertThat(ended.join()).isEqualTo("nothing was heard for 1 s");
  }

  private CompletableFuture<String> run(SocketLink link) {
    return CompletableFuture.supplyAsync(
            () -> link.run(received::add, Thread.ofVirtual().factory()), Thread::startVirtualThread)
        .orTimeout(LONG.toSeconds(), TimeUnit.SECONDS);
  }

  private static Frame reply(String id, int bytes) {
    byte[] body = new byte[bytes];
    new Random(bytes).nextBytes(body);
    return Frame.newBuilder()
        .setReply(Reply.newBuilder().setId(id).setBody(ByteString.copyFrom(body)))
        .build();
  }
}
