package dev.fleetbridge.gateway.http.tcp;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.runtime.link.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.stream.Attributes;
import org.apache.pekko.stream.FlowShape;
import org.apache.pekko.stream.Inlet;
import org.apache.pekko.stream.Outlet;
import org.apache.pekko.stream.stage.AbstractInOutHandler;
import org.apache.pekko.stream.stage.AsyncCallback;
import org.apache.pekko.stream.stage.GraphStage;
import org.apache.pekko.stream.stage.GraphStageLogic;
import org.apache.pekko.stream.stage.TimerGraphStageLogic;
import org.apache.pekko.util.ByteString;
import org.jspecify.annotations.Nullable;

/** One socket as a flow: what goes in is written to it, and what is read from it comes out. */
final class SocketStage extends GraphStage<FlowShape<ByteString, ByteString>> {
  /** The JDK copies all that it is offered, however little the socket then takes. */
  private static final int WRITE_BYTES = 128 * 1024;

  /** Above the longest reply deadline that a gateway can be given. */
  private static final Duration IDLE_LIMIT = Duration.ofMinutes(11);

  /** Closing with input unread would reset the connection and lose the last response. */
  private static final Duration LINGER = Duration.ofSeconds(2);

  private static final Duration FIRST_BYTE_LIMIT = Duration.ofSeconds(30);
  private static final Duration QUIET = Duration.ofMillis(200);

  private enum Timer {
    FIRST_BYTE,
    IDLE,
    LINGER,
    FINISH
  }

  private final Inlet<ByteString> toWrite = Inlet.create("socket.write");
  private final Outlet<ByteString> read = Outlet.create("socket.read");
  private final FlowShape<ByteString, ByteString> shape = FlowShape.of(toWrite, read);
  private final SocketChannel socket;
  private final SocketLoop loop;

  /** Completed from outside to take no further request. */
  final CompletableFuture<Void> finish = new CompletableFuture<>();

  /** Completed from outside to close it at once. */
  final CompletableFuture<Void> abort = new CompletableFuture<>();

  final CompletableFuture<Void> closed = new CompletableFuture<>();
  final long openedNanos = System.nanoTime();

  /**
   * Whose turns its input takes. Connections that have not said whose they are share one party's.
   */
  volatile String party = "";

  SocketStage(SocketChannel socket, SocketLoop loop) {
    this.socket = socket;
    this.loop = loop;
  }

  @Override
  public FlowShape<ByteString, ByteString> shape() {
    return shape;
  }

  @Override
  public GraphStageLogic createLogic(Attributes attributes) {
    return new Logic();
  }

  private final class Logic extends TimerGraphStageLogic implements SocketLoop.Watcher {
    private final AsyncCallback<Runnable> inStage = createAsyncCallback(Runnable::run);

    /** One read at a time is on its way, which is what holds a fast sender back. */
    private boolean readUnderWay;

    private boolean paused;
    private volatile @Nullable SelectionKey key;
    private ByteString unread = ByteString.emptyByteString();
    private ByteString unsent = ByteString.emptyByteString();
    private boolean inputEnded;
    private boolean outputEnded;
    private boolean active;
    private boolean heard;

    Logic() {
      super(shape);
      setHandlers(
          toWrite,
          read,
          new AbstractInOutHandler() {
            @Override
            public void onPush() {
              unsent = grab(toWrite);
              flush();
            }

            @Override
            public void onUpstreamFinish() {
              flush();
            }

            @Override
            public void onPull() {
              passOn();
            }

            @Override
            public void onDownstreamFinish(Throwable cause) {
              passOn();
            }
          });
    }

    @Override
    public void preStart() {
      setKeepGoing(true);
      scheduleOnce(Timer.FIRST_BYTE, FIRST_BYTE_LIMIT);
      scheduleWithFixedDelay(Timer.IDLE, IDLE_LIMIT, IDLE_LIMIT);
      var _ =
          finish.thenRun(
              () -> inStage.invoke(() -> scheduleWithFixedDelay(Timer.FINISH, QUIET, QUIET)));
      var _ = abort.thenRun(() -> inStage.invoke(this::completeStage));
      try {
        key = loop.watch(socket, this);
        watchFor(SelectionKey.OP_READ);
        pull(toWrite);
      } catch (IOException e) {
        completeStage();
      }
    }

    @Override
    public void readable(ByteBuffer scratch) {
      if (!beginRead()) {
        return;
      }
      try {
        if (socket.read(scratch) < 0) {
          requireNonNull(key).interestOpsAnd(~SelectionKey.OP_READ);
          inStage.invoke(this::endInput);
        } else {
          ByteString bytes = ByteString.fromByteBuffer(scratch.flip());
          loop.inTurn(party, () -> inStage.invoke(() -> receive(bytes)));
        }
      } catch (IOException reset) {
        inStage.invoke(this::completeStage);
      }
    }

    @Override
    public void writable() {
      inStage.invoke(this::flush);
    }

    private synchronized boolean beginRead() {
      if (readUnderWay) {
        paused = true;
        requireNonNull(key).interestOpsAnd(~SelectionKey.OP_READ);
        return false;
      }
      readUnderWay = true;
      return true;
    }

    private synchronized void endRead() {
      readUnderWay = false;
      if (paused) {
        paused = false;
        watchFor(SelectionKey.OP_READ);
      }
    }

    private void receive(ByteString bytes) {
      active = true;
      heard = true;
      unread = bytes;
      if (bytes.isEmpty()) {
        endRead();
      }
      passOn();
    }

    private void passOn() {
      if (unread.isEmpty() || !(isAvailable(read) || isClosed(read))) {
        return;
      }
      if (isAvailable(read)) {
        push(read, unread);
      }
      unread = ByteString.emptyByteString();
      endRead();
    }

    private void endInput() {
      inputEnded = true;
      complete(read);
      if (outputEnded) {
        completeStage();
      }
    }

    private void flush() {
      try {
        while (unsent.nonEmpty()) {
          int written = socket.write(unsent.take(WRITE_BYTES).asByteBuffer());
          if (written == 0) {
            watchFor(SelectionKey.OP_WRITE);
            return;
          }
          active = true;
          unsent = unsent.drop(written);
        }
        if (isClosed(toWrite)) {
          endOutput();
        } else if (!hasBeenPulled(toWrite)) {
          pull(toWrite);
        }
      } catch (IOException gone) {
        completeStage();
      }
    }

    private void endOutput() throws IOException {
      outputEnded = true;
      socket.shutdownOutput();
      complete(read);
      passOn();
      scheduleOnce(Timer.LINGER, inputEnded ? Duration.ZERO : LINGER);
    }

    @Override
    public void onTimer(Object timer) {
      switch ((Timer) timer) {
        case LINGER -> completeStage();
        case FIRST_BYTE, IDLE -> {
          if (!active) {
            completeStage();
          }
          active = timer == Timer.FIRST_BYTE;
        }
        case FINISH -> {
          // Pekko HTTP answers what it has read, and then ends the stream.
          if (!heard && unread.isEmpty()) {
            complete(read);
          }
          heard = false;
        }
      }
    }

    private void watchFor(int readiness) {
      SelectionKey watched = requireNonNull(key);
      watched.interestOpsOr(readiness);
      watched.selector().wakeup();
    }

    @Override
    public void postStop() {
      Wire.closeQuietly(socket.socket());
      // A watched socket keeps its descriptor until the loop next wakes.
      Optional.ofNullable(key).ifPresent(watched -> watched.selector().wakeup());
      closed.complete(null);
    }
  }
}
