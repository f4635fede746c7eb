package dev.fleetbridge.bench.client;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** One keep-alive socket with at most one request open. It never blocks. */
final class Connection {
  private final SocketChannel socket;
  private final SelectionKey key;
  private ByteBuffer unsent = ByteBuffer.allocate(0);
  private HttpResponse response = new HttpResponse();
  private long sentAt;
  private long answeredAt;

  Connection(int port, Selector selector) throws IOException {
    socket = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
    key = socket.register(selector, SelectionKey.OP_READ);
  }

  SelectionKey key() {
    return key;
  }

  void send(byte[] request) throws IOException {
    unsent = ByteBuffer.wrap(request);
    response = new HttpResponse();
    sentAt = System.nanoTime();
    write();
  }

  private void write() throws IOException {
    socket.write(unsent);
    key.interestOps(unsent.hasRemaining() ? SelectionKey.OP_WRITE : SelectionKey.OP_READ);
  }

  /** Does what the socket is ready for, and says whether the response is now whole. */
  boolean advance(ByteBuffer scratch) throws IOException {
    if (unsent.hasRemaining()) {
      write();
      return false;
    }
    if (socket.read(scratch.clear()) < 0) {
      throw new EOFException("The server closed a connection.");
    }
    long now = System.nanoTime();
    int before = response.bodySize();
    boolean isWhole = response.read(scratch.flip());
    // A server that streams is not charged for the time it takes to end the stream.
    if (response.bodySize() > before) {
      answeredAt = now;
    }
    return isWhole;
  }

  HttpResponse response() {
    return response;
  }

  long nanos() {
    return answeredAt - sentAt;
  }

  void close() throws IOException {
    socket.close();
  }
}
