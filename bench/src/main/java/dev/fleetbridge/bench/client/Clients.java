package dev.fleetbridge.bench.client;

import dev.fleetbridge.bench.measuring.Sample;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Any number of clients on the caller's one thread, so that the load generator takes as little as
 * it can from the cores that it shares with the system under test.
 */
public final class Clients implements Caller, AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Endpoint endpoint;
  private final Selector selector = Selector.open();
  private final List<Connection> connections = new ArrayList<>();
  private final ByteBuffer scratch = ByteBuffer.allocate(128 * 1024);

  private record Sent(Connection connection, Call call, long id) {
    Reply reply() throws IOException {
      return Reply.of(connection.response().message(), id, connection.nanos());
    }
  }

  /** What became of calls that a server was free to refuse as busy. */
  public record Flood(Sample served, Sample refused) {}

  public Clients(Endpoint endpoint, int count) throws IOException {
    this.endpoint = endpoint;
    for (int i = 0; i < count; i++) {
      connections.add(new Connection(endpoint.port(), selector));
    }
  }

  @Override
  public Reply call(Call call) throws IOException {
    long id = endpoint.nextId();
    return new Sent(exchange(endpoint.request(call, id)), call, id).reply().checkedBy(call);
  }

  public List<String> toolNames() throws IOException {
    return exchange(endpoint.toolsRequest())
        .response()
        .message()
        .at("/result/tools")
        .valueStream()
        .map(tool -> tool.path("name").asText())
        .toList();
  }

  Connection exchange(byte[] request) throws IOException {
    Connection connection = connections.getFirst();
    connection.send(request);
    do {
      awaitReady();
    } while (!connection.advance(scratch));
    return connection;
  }

  /** Keeps every client calling for this long. Each reply must be a success. */
  public Sample run(Supplier<Call> calls, Duration time) throws IOException {
    Flood flood = flood(calls, time);
    if (flood.refused().count() > 0) {
      throw new WrongReply("every call to be served", flood.refused().count() + " times BUSY");
    }
    return flood.served();
  }

  /** Keeps every client calling for this long. Each reply must be a success or BUSY. */
  public Flood flood(Supplier<Call> calls, Duration time) throws IOException {
    var served = new Sample.Recorder();
    var refused = new Sample.Recorder();
    for (Connection connection : connections) {
      send(connection, calls.get());
    }
    for (int open = connections.size(); open > 0; ) {
      for (SelectionKey key : awaitReady()) {
        if (key.attachment() instanceof Sent sent && sent.connection().advance(scratch)) {
          Reply reply = sent.reply();
          if (reply.isBusy()) {
            refused.add(reply.nanos());
          } else {
            served.add(reply.checkedBy(sent.call()).nanos());
          }
          if (served.hasLasted(time)) {
            key.interestOps(0);
            open--;
          } else {
            send(sent.connection(), calls.get());
          }
        }
      }
    }
    return new Flood(served.finish(), refused.finish());
  }

  private void send(Connection connection, Call call) throws IOException {
    long id = endpoint.nextId();
    connection.key().attach(new Sent(connection, call, id));
    connection.send(endpoint.request(call, id));
  }

  private Set<SelectionKey> awaitReady() throws IOException {
    selector.selectedKeys().clear();
    if (selector.select(PATIENCE.toMillis()) == 0) {
      throw new SocketTimeoutException("No reply in " + PATIENCE.toSeconds() + " s.");
    }
    return selector.selectedKeys();
  }

  @Override
  public void close() throws IOException {
    selector.close();
    for (Connection connection : connections) {
      connection.close();
    }
  }
}
