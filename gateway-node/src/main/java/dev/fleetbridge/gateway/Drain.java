package dev.fleetbridge.gateway;

import dev.fleetbridge.gateway.cluster.Node;
import dev.fleetbridge.gateway.cluster.Waiting;
import dev.fleetbridge.gateway.http.HttpListener;
import dev.fleetbridge.gateway.links.DeviceLinks;
import dev.fleetbridge.gateway.mcp.McpServer;
import java.io.IOException;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How a member of a cluster stops without failing a call. /healthz fails from the start. Devices
 * move to other gateways while balancers notice, and then the calls that are open get to finish.
 */
record Drain(
    Node node,
    McpServer mcp,
    ServerSocket deviceSocket,
    DeviceLinks links,
    List<HttpListener> listeners,
    Duration notice,
    Duration longestCall)
    implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Drain.class);

  /** Lets the last responses leave their sockets. */
  private static final Duration LINGER = Duration.ofSeconds(1);

  @Override
  public void close() throws IOException {
    BooleanSupplier expelled = node.expelled()::isDone;
    if (expelled.getAsBoolean()) {
      return;
    }
    LOG.info("Stopping: devices move to other gateways, and open calls finish first.");
    deviceSocket.close();
    links.moveAll();
    Waiting.until(expelled, notice);

    List<CompletableFuture<?>> closing =
        listeners.stream()
            .<CompletableFuture<?>>map(listener -> listener.finish(longestCall))
            .toList();
    Waiting.until(
        () ->
            expelled.getAsBoolean()
                || (closing.stream().allMatch(Future::isDone) && mcp.isIdle() && node.isIdle()),
        longestCall);
    Waiting.until(expelled, LINGER);
  }
}
