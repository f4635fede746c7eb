package dev.fleetbridge.runtime.link;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.link.Chunk;
import dev.fleetbridge.protocol.link.Credit;
import dev.fleetbridge.protocol.link.Frame;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** A link over a socket, with one thread that reads and one that writes. */
public final class SocketLink implements Link {
  public static final Duration SILENCE_LIMIT = Duration.ofSeconds(15);

  private static final int HEARTBEATS_PER_LIMIT = 3;
  private static final Duration LINGER = Duration.ofMillis(300);

  /** Each credit costs both ends a system call and a wake-up, so several go back at once. */
  private static final int CHUNKS_PER_CREDIT = Outbox.CREDIT_CHUNKS / 2;

  private static final Frame CREDIT =
      Frame.newBuilder().setCredit(Credit.newBuilder().setChunks(CHUNKS_PER_CREDIT)).build();

  private final Wire wire;
  private final Duration silenceLimit;
  private final Outbox outbox = new Outbox();
  private final AtomicReference<String> closeReason = new AtomicReference<>("");
  private ByteString arrivedPart = ByteString.EMPTY;
  private long chunksArrived;

  public SocketLink(Wire wire, Duration silenceLimit) {
    this.wire = wire;
    this.silenceLimit = silenceLimit;
  }

  /** Reads on the calling thread until the link ends, and returns why it ended. */
  public String run(Consumer<Frame> receiver, ThreadFactory threads) {
    threads.newThread(this::writeAll).start();
    try {
      wire.socket().setSoTimeout((int) silenceLimit.toMillis());
      readAll(receiver);
    } catch (SocketTimeoutException e) {
      close("nothing was heard for " + silenceLimit.toSeconds() + " s");
    } catch (EOFException e) {
      close("the other end closed the connection");
    } catch (IOException e) {
      close(String.valueOf(e.getMessage()));
    } finally {
      close("a frame could not be handled");
    }
    return requireNonNull(closeReason.get());
  }

  @Override
  public boolean send(Frame frame) {
    return outbox.add(frame);
  }

  @Override
  public void close(String reason) {
    if (closeReason.compareAndSet("", reason)) {
      outbox.close();
      var _ = Wire.closeAfter(wire.socket(), LINGER);
    }
  }

  private void readAll(Consumer<Frame> receiver) throws IOException {
    long heardAt = System.currentTimeMillis();
    while (true) {
      Frame frame = wire.read();
      // The socket's timer stops while a laptop sleeps. The wall clock does not, and a call that
      // waited in a buffer all that time must not run now.
      long now = System.currentTimeMillis();
      if (now - heardAt > silenceLimit.toMillis()) {
        throw new SocketTimeoutException();
      }
      heardAt = now;
      switch (frame.getKindCase()) {
        case HEARTBEAT -> {}
        case CREDIT -> outbox.grant(frame.getCredit().getChunks());
        case CHUNK -> assemble(frame.getChunk(), receiver);
        default -> receiver.accept(frame);
      }
    }
  }

  private void assemble(Chunk chunk, Consumer<Frame> receiver) throws IOException {
    arrivedPart = arrivedPart.concat(chunk.getData());
    if (arrivedPart.size() > Frames.MAX_MESSAGE_BYTES) {
      throw new ProtocolException(
          "a message is over the limit of " + Frames.MAX_MESSAGE_BYTES + " bytes");
    }
    if (++chunksArrived % CHUNKS_PER_CREDIT == 0 && !outbox.add(CREDIT)) {
      close("frames were piling up");
    }
    if (chunk.getLast()) {
      Frame whole = Frames.parse(arrivedPart.toByteArray());
      arrivedPart = ByteString.EMPTY;
      receiver.accept(whole);
    }
  }

  private void writeAll() {
    Duration heartbeatAfter = silenceLimit.dividedBy(HEARTBEATS_PER_LIMIT);
    try (wire) {
      for (var batch = outbox.take(heartbeatAfter);
          !batch.isEmpty();
          batch = outbox.take(heartbeatAfter)) {
        Frames.write(wire.out(), batch);
      }
    } catch (IOException | InterruptedException e) {
      close(String.valueOf(e.getMessage()));
    }
  }
}
