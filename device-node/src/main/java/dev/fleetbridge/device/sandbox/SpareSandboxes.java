package dev.fleetbridge.device.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps sandboxes ready, since setting one up takes longer than most commands do. A spare is taken
 * only if it has the very layout that a new sandbox would get, with the very same files under its
 * mounts. It comes back if its command left no trace.
 */
final class SpareSandboxes implements Backend {
  /** Two for each of a few layouts. */
  private static final int MAX_SPARES = 6;

  /** A spare keeps its roots' drives busy, so an idle device has none. */
  private static final Duration KEEP_TIME = Duration.ofMinutes(2);

  private final Bubblewrap bubblewrap;

  private final ScheduledExecutorService starter =
      Executors.newSingleThreadScheduledExecutor(Pools.daemons("spare-sandboxes"));

  /** The oldest comes first. */
  private final List<Spare> ready = new ArrayList<>();

  private long lastUseNanos;
  private boolean expiryPlanned;
  private boolean closed;

  private record Fit(Layout layout, Map<String, String> environment, List<Object> mounted) {}

  private record Spare(Fit fit, ReusedSandbox.Turn turn) {}

  SpareSandboxes(Bubblewrap bubblewrap) {
    this.bubblewrap = bubblewrap;
  }

  @Override
  public String name() {
    return bubblewrap.name();
  }

  @Override
  public void check(Layout layout) {
    bubblewrap.check(layout);
  }

  @Override
  public Confined start(Program program, Layout layout) throws IOException {
    byte[] script = scriptFor(program).getBytes(UTF_8);
    if (program.streams() != Program.Streams.BATCH || script.length > Descriptor.PIPE_BYTES) {
      return bubblewrap.start(program, layout);
    }
    var fit = new Fit(layout, program.environment(), mountedFiles(layout));
    for (Spare spare = take(fit); spare != null; spare = take(fit)) {
      Confined command = spare.turn().run(script, next -> keep(new Spare(fit, next)));
      if (command != null) {
        return command;
      }
      spare.turn().discard();
    }
    return bubblewrap.start(program, layout);
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    CompletableFuture.runAsync(this::discardAll, starter).join();
    starter.shutdownNow();
  }

  private synchronized @Nullable Spare take(Fit fit) {
    lastUseNanos = System.nanoTime();
    Spare spare = find(fit);
    ready.remove(spare);
    if (!closed && find(fit) == null) {
      starter.execute(() -> replenish(fit));
    }
    return spare;
  }

  private synchronized @Nullable Spare find(Fit fit) {
    return ready.stream().filter(spare -> spare.fit().equals(fit)).findFirst().orElse(null);
  }

  private synchronized void keep(Spare spare) {
    if (closed) {
      spare.turn().discard();
      return;
    }
    ready.add(spare);
    if (ready.size() > MAX_SPARES) {
      starter.execute(ready.removeFirst().turn()::discard);
    }
    if (!expiryPlanned) {
      planExpiry(KEEP_TIME.toNanos());
    }
  }

  private void replenish(Fit fit) {
    try {
      if (find(fit) == null && fit.mounted().equals(mountedFiles(fit.layout()))) {
        var turn = ReusedSandbox.open(bubblewrap, fit.layout(), fit.environment());
        if (turn != null) {
          keep(new Spare(fit, turn));
        }
      }
    } catch (IOException rootsAreChanging) {
      // The next command sets up its own sandbox, and reports the fault if it lasts.
    }
  }

  private synchronized void planExpiry(long nanos) {
    expiryPlanned = true;
    var _ = starter.schedule(this::expire, nanos, TimeUnit.NANOSECONDS);
  }

  private synchronized void expire() {
    long left = KEEP_TIME.toNanos() - (System.nanoTime() - lastUseNanos);
    expiryPlanned = false;
    if (left > 0) {
      planExpiry(left);
    } else {
      discardAll();
    }
  }

  private synchronized void discardAll() {
    ready.forEach(spare -> spare.turn().discard());
    ready.clear();
  }

  /** The braces make the shell read all of it before it runs any. */
  private static String scriptFor(Program program) {
    return "{ cd "
        + quoted(program.cwd().toString())
        + " && unset OLDPWD && exec "
        + program.argv().stream().map(SpareSandboxes::quoted).collect(joining(" "))
        + "; }\n";
  }

  private static String quoted(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  /**
   * A file that is removed or replaced loses the mount on it, and its successor may reuse its
   * inode.
   */
  private static List<Object> mountedFiles(Layout layout) {
    Stream<Path> sources =
        Stream.concat(layout.roots().stream().map(Root::path), Stream.of(layout.home()));
    return Stream.concat(
            Stream.concat(sources, layout.readable().stream())
                .map(path -> attributes(path, "unix:dev,ino")),
            Stream.concat(layout.hidden().stream(), layout.readOnly().stream())
                .map(
                    path ->
                        attributes(
                            path,
                            Files.isDirectory(path)
                                ? "unix:dev,ino,creationTime"
                                : "unix:dev,ino,ctime")))
        .toList();
  }

  private static Object attributes(Path path, String names) {
    try {
      return Files.readAttributes(path, names, LinkOption.NOFOLLOW_LINKS);
    } catch (IOException gone) {
      return Map.of();
    }
  }
}
