package dev.fleetbridge.gateway.http.tcp;

import dev.fleetbridge.gateway.threads.HandOver;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One thread that waits on many sockets, and runs what each read sets off. */
final class SocketLoop implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SocketLoop.class);
  private static final int READ_BYTES = 64 * 1024;

  private final Selector selector = Selector.open();
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(READ_BYTES);
  private final Turns turns = new Turns();

  /** Hears of one socket, on the loop's thread. */
  interface Watcher {
    void readable(ByteBuffer scratch);

    void writable();
  }

  SocketLoop() throws IOException {
    Pools.daemons("http").newThread(this::run).start();
  }

  /** The key starts with no interest. */
  SelectionKey watch(SocketChannel socket, Watcher watcher) throws IOException {
    return socket.configureBlocking(false).register(selector, 0, watcher);
  }

  /**
   * Runs the work in that party's next turn. Only a watcher may call it, and once for each read.
   */
  void inTurn(String party, Runnable work) {
    turns.add(party, () -> HandOver.run(work));
  }

  private void run() {
    while (selector.isOpen()) {
      try {
        if (turns.isEmpty()) {
          selector.select(this::serve);
        } else {
          selector.selectNow(this::serve);
        }
        turns.runRound();
      } catch (ClosedSelectorException stopped) {
        return;
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        LOG.error("A connection could not be served", e);
      }
    }
  }

  private void serve(SelectionKey key) {
    var watcher = (Watcher) key.attachment();
    try {
      if (key.isWritable()) {
        key.interestOpsAnd(~SelectionKey.OP_WRITE);
        HandOver.run(watcher::writable);
      }
      if (key.isReadable()) {
        watcher.readable(buffer.clear());
      }
    } catch (CancelledKeyException closed) {
      // Its stream has closed it meanwhile.
    }
  }

  @Override
  public void close() throws IOException {
    selector.close();
  }
}
