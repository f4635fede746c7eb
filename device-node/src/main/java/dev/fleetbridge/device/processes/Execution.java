package dev.fleetbridge.device.processes;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.processes.output.Transcript;
import dev.fleetbridge.device.sandbox.Confined;
import dev.fleetbridge.device.sandbox.Sandbox;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.policy.commands.CommandPolicy;
import dev.fleetbridge.protocol.tools.commands.RunCommand;
import dev.fleetbridge.protocol.tools.commands.SessionOutput;
import dev.fleetbridge.protocol.tools.commands.SessionStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The blocking side of one session: its process, and the threads that drain it. Any thread may use
 * it.
 */
final class Execution {
  private static final int READ_BYTES = 16 * 1024;

  /** A process that writes without pause is held to 50 MiB/s, so that other calls stay prompt. */
  private static final int BURST_BYTES = 512 * 1024;

  private static final Duration BURST_PAUSE = Duration.ofMillis(10);

  /** Only something that escaped the tree can hold a pipe open for longer. */
  private static final long DRAIN_SECONDS = 3;

  private final String id;
  private final Launch launch;
  private final Transcript transcript;
  private final Executor threads;
  private final long startNanos = System.nanoTime();
  private final AtomicReference<@Nullable Runnable> onOutput = new AtomicReference<>();

  private final CompletableFuture<Confined> started = new CompletableFuture<>();

  private volatile @Nullable Ending ending;
  private volatile boolean timedOut;
  private volatile long cursor;

  private record Ending(int exitCode, long nanos) {}

  Execution(String id, Launch launch, CommandPolicy policy, Executor threads) {
    this.id = id;
    this.launch = launch;
    this.threads = threads;
    transcript = new Transcript(policy.spoolBytes(), policy.maxOutputBytes());
  }

  /** Runs the process to its end, on one thread. It fails if the process could not run. */
  CompletableFuture<Void> run(Sandbox sandbox) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            watch(sandbox.start(launch.program(), launch.grants()));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        threads);
  }

  String id() {
    return id;
  }

  Launch launch() {
    return launch;
  }

  Transcript transcript() {
    return transcript;
  }

  CompletionStage<Confined> started() {
    return started;
  }

  long cursor() {
    return cursor;
  }

  /** Runs the action once, at the next output. */
  void onNextOutput(Runnable action) {
    onOutput.set(action);
  }

  void signalOutput() {
    Runnable waiting = onOutput.getAndSet(null);
    if (waiting != null) {
      waiting.run();
    }
  }

  void kill() {
    var _ = started.thenAcceptAsync(command -> command.child().kill(), threads);
  }

  void timeOut() {
    timedOut = ending == null;
    kill();
  }

  SessionStatus status() {
    Ending end = ending;
    return new SessionStatus(
        id,
        launch.command(),
        launch.program().cwd().toString(),
        started.isDone() ? started.join().child().pid() : 0,
        end == null,
        end == null ? null : end.exitCode(),
        timedOut,
        TimeUnit.NANOSECONDS.toMillis((end == null ? System.nanoTime() : end.nanos()) - startNanos)
            / 1000.0,
        launch.timeoutSeconds(),
        transcript.end() - cursor);
  }

  /** The next page, or the one at a cursor. */
  SessionOutput read(@Nullable Long from) {
    boolean complete = ending != null;
    Transcript.Page page = transcript.page(requireNonNullElse(from, cursor), complete);
    cursor = page.nextCursor();
    return new SessionOutput(
        status(), page.text(), page.droppedBytes(), cursor, notes(page.text()));
  }

  /** The head and tail of all output so far. */
  RunCommand.Result summarize() {
    SessionStatus status = status();
    Transcript.Summary summary = transcript.summary();
    Transcript.Text output = summary.output();
    Transcript.Text errors = summary.errors();
    cursor = summary.nextCursor();
    return new RunCommand.Result(
        status.command(),
        status.cwd(),
        id,
        status.running(),
        status.exitCode(),
        status.timedOut(),
        launch.timeoutSeconds(),
        Math.round(status.runtimeSeconds() * 1000),
        output.text(),
        errors.text(),
        output.droppedBytes() > 0,
        errors.droppedBytes() > 0,
        output.droppedBytes() + errors.droppedBytes(),
        cursor,
        notes(output.text() + errors.text()));
  }

  private List<String> notes(String shown) {
    if (!started.isDone()) {
      return List.of();
    }
    Confined command = started.join();
    Ending end = ending;
    var notes = new ArrayList<>(command.takeNotes());
    if (end != null && end.exitCode() != 0 && command.isSandboxed()) {
      notes.addAll(Hints.forFailure(shown, launch.grants()));
    }
    return notes;
  }

  private void watch(Confined command) throws IOException {
    Child child = command.child();
    var drained =
        CompletableFuture.allOf(drain(child.output(), false), drain(child.errors(), true));
    started.complete(command);
    int exitCode;
    try {
      exitCode = command.awaitEnd();
    } finally {
      drained.copy().completeOnTimeout(null, DRAIN_SECONDS, TimeUnit.SECONDS).join();
    }
    ending = new Ending(exitCode, System.nanoTime());
  }

  private CompletableFuture<Void> drain(InputStream stream, boolean isErrors) {
    return CompletableFuture.runAsync(
        () -> {
          try (stream) {
            copy(stream, isErrors);
          } catch (IOException closedWithTheProcess) {
            // What was read is kept.
          }
        },
        threads);
  }

  private void copy(InputStream stream, boolean isErrors) throws IOException {
    var buffer = new byte[READ_BYTES];
    int burst = 0;
    for (int count; (count = stream.read(buffer)) >= 0; ) {
      transcript.append(buffer, count, isErrors);
      signalOutput();
      burst += count;
      if (burst >= BURST_BYTES) {
        burst = 0;
        LockSupport.parkNanos(BURST_PAUSE.toNanos());
      }
    }
  }
}
