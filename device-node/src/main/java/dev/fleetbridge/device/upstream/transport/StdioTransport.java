package dev.fleetbridge.device.upstream.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.control.Lines;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A child process that takes and gives one message a line. */
public final class StdioTransport implements Transport {
  /** How long a child has to leave by itself once its input has ended. */
  public static final Duration GRACE = Duration.ofSeconds(2);

  private static final int MAX_UNSENT = 1024;
  private static final int LOG_TAIL_BYTES = 4096;
  private static final byte[] END = {};
  private static final CompletableFuture<?> IN_ORDER = CompletableFuture.completedFuture(null);

  private final String server;
  private final Receiver receiver;
  private final Child child;
  private final CompletableFuture<Integer> exit;
  private final CompletableFuture<Void> logEnded = new CompletableFuture<>();
  private final BlockingQueue<byte[]> unsent = new LinkedBlockingQueue<>(MAX_UNSENT);
  private volatile byte[] logTail = {};

  private StdioTransport(String server, Receiver receiver, Children.Started started) {
    this.server = server;
    this.receiver = receiver;
    child = started.child();
    exit = started.exit();
  }

  public static Transport over(Children.Started started, String server, Receiver receiver) {
    var transport = new StdioTransport(server, receiver, started);
    ThreadFactory threads = Pools.daemons("upstream-" + server);
    Stream.<Runnable>of(transport::read, transport::write, transport::readLog)
        .forEach(task -> threads.newThread(task).start());
    return transport;
  }

  @Override
  public CompletableFuture<?> send(ObjectNode message, Map<String, String> headers) {
    if (!unsent.offer(Json.bytes(message))) {
      child.kill();
    }
    return IN_ORDER;
  }

  @Override
  public boolean isHttp() {
    return false;
  }

  @Override
  public String logTail() {
    return new String(logTail, UTF_8);
  }

  @Override
  public void close() {
    var _ = unsent.offer(END);
    var _ =
        exit.copy()
            .orTimeout(GRACE.toMillis(), TimeUnit.MILLISECONDS)
            .exceptionally(
                _ -> {
                  child.kill();
                  return 0;
                });
  }

  private void read() {
    String fault = null;
    try (InputStream output = child.output()) {
      var lines = new Lines(output);
      for (byte[] line = lines.next(); line != null; line = lines.next()) {
        Messages.in(line).forEach(receiver::message);
      }
    } catch (RpcError tooLarge) {
      fault = Messages.tooLarge();
    } catch (IOException | RuntimeException broken) {
      fault = "could not be read: " + Failures.problemOf(broken).message();
    }
    close();
    int code = exit.join();
    logEnded.completeOnTimeout(null, GRACE.toMillis(), TimeUnit.MILLISECONDS).join();
    receiver.ended(
        Troubles.lost(server, requireNonNullElse(fault, "exited with code " + code + ".")));
  }

  /** Messages that wait together are written together. */
  private void write() {
    try (var input = new BufferedOutputStream(child.input())) {
      for (byte[] message = unsent.take(); message.length > 0; message = unsent.take()) {
        input.write(message);
        input.write('\n');
        if (unsent.isEmpty()) {
          input.flush();
        }
      }
    } catch (IOException | InterruptedException gone) {
      close();
    }
  }

  private void readLog() {
    try (InputStream errors = child.errors()) {
      var piece = new byte[LOG_TAIL_BYTES];
      for (int count = errors.read(piece); count > 0; count = errors.read(piece)) {
        int kept = Math.min(logTail.length, LOG_TAIL_BYTES);
        logTail =
            ByteBuffer.allocate(kept + count)
                .put(logTail, logTail.length - kept, kept)
                .put(piece, 0, count)
                .array();
      }
    } catch (IOException gone) {
      // The reader of its output reports the end.
    } finally {
      logEnded.complete(null);
    }
  }
}
