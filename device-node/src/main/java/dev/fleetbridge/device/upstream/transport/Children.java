package dev.fleetbridge.device.upstream.transport;

import dev.fleetbridge.device.sandbox.Blindfold;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The processes of a device's upstream servers. */
public final class Children implements AutoCloseable {
  private final Blindfold blindfold;
  private final Set<Started> running = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  /** A child, and its exit code once it and all that it started have ended. */
  public record Started(Child child, CompletableFuture<Integer> exit) {}

  public Children(Blindfold blindfold) {
    this.blindfold = blindfold;
  }

  /** It blocks until the child has started. */
  public Started start(Program program, boolean sandbox) {
    var started = new CompletableFuture<Started>();
    Pools.daemons("upstream-parent").newThread(() -> parent(program, sandbox, started)).start();
    return started.join();
  }

  /** A sandbox dies with the thread that started it, so each child has one for life. */
  private void parent(Program program, boolean sandbox, CompletableFuture<Started> started) {
    var exit = new CompletableFuture<Integer>();
    try {
      var child =
          new Started(sandbox ? blindfold.start(program) : blindfold.startOpenly(program), exit);
      running.add(child);
      var _ = exit.thenRun(() -> running.remove(child));
      if (closed) {
        child.child().kill();
      }
      started.complete(child);
      exit.complete(child.child().awaitEnd());
    } catch (IOException | RuntimeException failure) {
      started.completeExceptionally(failure);
      exit.complete(-1);
    }
  }

  /** Lets those whose input has ended leave, and then ends the rest. */
  @Override
  public void close() throws IOException {
    closed = true;
    CompletableFuture.allOf(running.stream().map(Started::exit).toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, StdioTransport.GRACE.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    running.forEach(started -> started.child().kill());
    blindfold.close();
  }
}
