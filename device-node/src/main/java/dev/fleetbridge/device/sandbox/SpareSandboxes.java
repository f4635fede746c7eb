package dev.fleetbridge.device.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sets up the next sandboxes while a command runs, since that takes longer than most commands do.
 * Each waits in a shell for one command and is never used again. A spare is taken only if it has
 * the very layout that a new sandbox would get, with the very same files under its mounts.
 */
final class SpareSandboxes implements Backend {
  private static final int SPARES = 2;

  /** A spare keeps its roots' drives busy, so an idle device has none. */
  private static final Duration KEEP_TIME = Duration.ofMinutes(2);

  private final Bubblewrap bubblewrap;

  private final ScheduledExecutorService starter =
      Executors.newSingleThreadScheduledExecutor(Pools.daemons("spare-sandboxes"));

  private final Queue<Spare> ready = new ConcurrentLinkedQueue<>();
  private volatile long lastUseNanos;
  private boolean expiryPlanned;

  private record Fit(Layout layout, Map<String, String> environment, List<Object> mounted) {}

  private record Spare(Fit fit, Confined shell) {}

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
    lastUseNanos = System.nanoTime();
    Confined child = take(fit, script);
    starter.execute(() -> replenish(fit));
    return child != null ? child : bubblewrap.start(program, layout);
  }

  @Override
  public void close() {
    CompletableFuture.runAsync(this::discardAll, starter).join();
    starter.shutdownNow();
  }

  private @Nullable Confined take(Fit fit, byte[] script) {
    for (Spare spare = ready.poll(); spare != null; spare = ready.poll()) {
      Confined shell = spare.shell();
      if (spare.fit().equals(fit) && send(script, shell.child())) {
        return shell;
      }
      starter.execute(() -> discard(shell));
    }
    return null;
  }

  private static boolean send(byte[] script, Child shell) {
    try (OutputStream input = shell.input()) {
      input.write(script);
      return true;
    } catch (IOException hasDied) {
      return false;
    }
  }

  private void replenish(Fit fit) {
    var shell =
        new Program(
            List.of("/bin/sh", "-s"), Path.of("/"), fit.environment(), Program.Streams.SCRIPT);
    try {
      while (ready.size() < SPARES && fit.mounted().equals(mountedFiles(fit.layout()))) {
        ready.add(new Spare(fit, bubblewrap.start(shell, fit.layout())));
      }
    } catch (IOException rootsAreChanging) {
      // The next command sets up its own sandbox, and reports the fault if it lasts.
    }
    if (!expiryPlanned) {
      expire();
    }
  }

  private void expire() {
    long left = KEEP_TIME.toNanos() - (System.nanoTime() - lastUseNanos);
    expiryPlanned = left > 0;
    if (expiryPlanned) {
      var _ = starter.schedule(this::expire, left, TimeUnit.NANOSECONDS);
    } else {
      discardAll();
    }
  }

  private void discardAll() {
    Stream.generate(ready::poll)
        .takeWhile(Objects::nonNull)
        .forEach(spare -> discard(spare.shell()));
  }

  private static void discard(Confined spare) {
    Child shell = spare.child();
    try (var _ = shell.output();
        var _ = shell.errors()) {
      shell.input().close();
      shell.awaitEnd();
    } catch (IOException | Refusal neverCameUp) {
      // It has gone either way.
    }
  }

  /** The braces make the shell read all of it before it runs any. */
  private static String scriptFor(Program program) {
    return "{ cd "
        + quoted(program.cwd().toString())
        + " && unset OLDPWD && exec "
        + program.argv().stream().map(SpareSandboxes::quoted).collect(joining(" "))
        + " </dev/null; }\n";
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
