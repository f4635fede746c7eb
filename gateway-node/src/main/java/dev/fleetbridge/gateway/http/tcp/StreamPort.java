package dev.fleetbridge.gateway.http.tcp;

import static java.util.stream.Collectors.groupingBy;

import dev.fleetbridge.gateway.links.Acceptor;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.threads.HandOver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.apache.pekko.NotUsed;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.stream.ActorAttributes;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.util.ByteString;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A listening port that runs one stream for each connection. */
public final class StreamPort {
  private static final Logger LOG = LoggerFactory.getLogger(StreamPort.class);
  private static final int MAX_CONNECTIONS = 4096;

  private final ServerSocketChannel server;
  private final List<SocketLoop> loops = new ArrayList<>();
  private final Semaphore places;
  private final Set<SocketStage> open = ConcurrentHashMap.newKeySet();
  private int lastLoop;

  /** Turns the bytes that a peer sends into those that it is sent. */
  public interface Protocol {
    /**
     * Once {@code speaksFor} is told whose connection it is, it takes turns with that party's
     * others.
     */
    Flow<ByteString, ByteString, NotUsed> forPeer(InetAddress peer, Consumer<String> speaksFor);
  }

  /** The port lasts as long as the actor system, unless it is finished first. */
  public static StreamPort open(ActorSystem<?> system, InetSocketAddress address, Protocol protocol)
      throws IOException {
    return open(system, address, MAX_CONNECTIONS, protocol);
  }

  static StreamPort open(
      ActorSystem<?> system, InetSocketAddress address, int maxConnections, Protocol protocol)
      throws IOException {
    var port = new StreamPort(ServerSocketChannel.open(), maxConnections);
    var _ = system.getWhenTerminated().thenRun(port::close);
    port.server
        .setOption(StandardSocketOptions.SO_REUSEADDR, true)
        .bind(address, Listeners.BACKLOG);
    for (int i = Math.max(1, Runtime.getRuntime().availableProcessors() / 2); i > 0; i--) {
      port.loops.add(new SocketLoop());
    }
    Acceptor.start(
        port.server.socket(),
        "http-accept",
        socket -> port.run(socket.getChannel(), system, protocol));
    return port;
  }

  private StreamPort(ServerSocketChannel server, int maxConnections) {
    places = new Semaphore(maxConnections);
    this.server = server;
  }

  /** Takes no more connections or requests, and completes when those under way have ended. */
  public CompletableFuture<Void> finish() {
    closeQuietly(server);
    open.forEach(stage -> stage.finish.complete(null));
    return CompletableFuture.allOf(
        open.stream().map(stage -> stage.closed).toArray(CompletableFuture[]::new));
  }

  private void run(SocketChannel socket, ActorSystem<?> system, Protocol protocol)
      throws IOException {
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    lastLoop = (lastLoop + 1) % loops.size();
    var stage = new SocketStage(socket, loops.get(lastLoop));
    protocol
        .forPeer(socket.socket().getInetAddress(), party -> stage.party = party)
        .join(stage)
        .withAttributes(ActorAttributes.dispatcher(HandOver.DISPATCHER))
        .run(system);
    track(stage);
    if (!places.tryAcquire()) {
      makeRoom();
      places.acquireUninterruptibly();
    }
  }

  /** Whoever holds the most connections loses the oldest, so nobody can shut the others out. */
  private void makeRoom() {
    open.stream().collect(groupingBy(stage -> stage.party)).values().stream()
        .max(Comparator.comparingInt(List::size))
        .map(most -> Collections.min(most, Comparator.comparingLong(stage -> stage.openedNanos)))
        .ifPresent(oldest -> oldest.abort.complete(null));
  }

  private void track(SocketStage stage) {
    open.add(stage);
    var _ =
        stage.closed.thenRun(
            () -> {
              open.remove(stage);
              places.release();
            });
    if (!server.isOpen()) {
      stage.finish.complete(null);
    }
  }

  private void close() {
    closeQuietly(server);
    loops.forEach(StreamPort::closeQuietly);
  }

  private static void closeQuietly(AutoCloseable part) {
    try {
      part.close();
    } catch (Exception e) {
      LOG.debug("Could not close {}", part, e);
    }
  }
}
