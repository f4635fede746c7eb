package dev.fleetbridge.device.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fleetbridge.device.sandbox.broker.Notes;
import dev.fleetbridge.device.sandbox.broker.Supervision;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A sandbox that runs one command after another, for as long as none leaves a process or any other
 * trace in it. Its first process forks for each, and never sees a command or its output.
 */
final class ReusedSandbox {
  private static final String SCRIPT = "/dev/command/script";
  private static final String OUTPUT = "/dev/command/output";
  private static final String ERRORS = "/dev/command/errors";

  /** It reports an exit code only if it is alone again. Otherwise it exits, which ends the rest. */
  private static final String FIRST_PROCESS =
      """
      exec 2>/dev/null
      echo 0
      while read -r fleetbridge_code; do
        (. %s) </dev/null >%s 2>%s
        fleetbridge_code=$?
        kill -0 -1 && exit $fleetbridge_code
        echo $fleetbridge_code
      done
      """
          .formatted(SCRIPT, OUTPUT, ERRORS);

  private static final Pattern REPORT = Pattern.compile("\\d{1,3}\n");
  private static final int MAX_REPORT_BYTES = 16;

  private final Child host;
  private final Supervision supervision;
  private final Layout layout;

  ReusedSandbox(Child host, Supervision supervision, Layout layout) {
    this.host = host;
    this.supervision = supervision;
    this.layout = layout;
  }

  /** Sets one up, and waits for that. Null if it did not come up. */
  static @Nullable Turn open(Bubblewrap bubblewrap, Layout layout, Map<String, String> environment)
      throws IOException {
    var first =
        new Program(
            List.of("/bin/sh", "-c", FIRST_PROCESS),
            Path.of("/"),
            environment,
            Program.Streams.SCRIPT);
    ReusedSandbox sandbox = bubblewrap.startForReuse(first, layout);
    Turn turn = sandbox.report().isPresent() ? sandbox.nextTurn() : null;
    if (turn == null) {
      sandbox.discard();
    }
    return turn;
  }

  /** Empty once the first process has gone. */
  private OptionalInt report() throws IOException {
    var bytes = new byte[MAX_REPORT_BYTES];
    String line = new String(bytes, 0, Math.max(host.output().read(bytes), 0), ISO_8859_1);
    return REPORT.matcher(line).matches()
        ? OptionalInt.of(Integer.parseInt(line.strip()))
        : OptionalInt.empty();
  }

  /** Has a process wait for the next command. Null if the last one left a trace. */
  private @Nullable Turn nextTurn() {
    var turn = new Turn();
    if (!supervision.startAfresh(turn.notes)) {
      return null;
    }
    try {
      Descriptor.Pipe script = Descriptor.pipe();
      turn.script = script.writing().asOutput();
      supervision.offer(SCRIPT, script.reading());
      turn.output = pipeFrom(OUTPUT);
      turn.errors = pipeFrom(ERRORS);
      host.input().write('\n');
      return turn;
    } catch (IOException diedOrOutOfDescriptors) {
      turn.closeStreams();
      return null;
    }
  }

  private InputStream pipeFrom(String path) throws IOException {
    Descriptor.Pipe pipe = Descriptor.pipe();
    supervision.offer(path, pipe.writing());
    return pipe.reading().asInput();
  }

  private int awaitTeardown() throws IOException {
    try (var _ = host.output();
        var _ = host.errors()) {
      host.input().close();
      return host.awaitEnd();
    }
  }

  private void discard() {
    host.kill();
    try {
      awaitTeardown();
    } catch (IOException | Refusal neverCameUp) {
      // It has gone either way.
    }
  }

  /** One command's stay, with pipes of its own. */
  final class Turn implements Child {
    private final Notes notes = new Notes();
    private OutputStream script = OutputStream.nullOutputStream();
    private InputStream output = InputStream.nullInputStream();
    private InputStream errors = InputStream.nullInputStream();
    private Consumer<Turn> onNext = Turn::discard;
    private boolean signalled;
    private boolean over;

    /**
     * Null if the sandbox has died.
     *
     * @param onNext gets the turn after this one, if there is one
     */
    @Nullable Confined run(byte[] text, Consumer<Turn> onNext) {
      this.onNext = onNext;
      try (OutputStream pipe = script) {
        pipe.write(text);
        return new Confined(this, layout, notes);
      } catch (IOException hasDied) {
        return null;
      }
    }

    /** Ends the sandbox of a turn that never ran. */
    void discard() {
      ReusedSandbox.this.discard();
      closeStreams();
    }

    @Override
    public long pid() {
      return host.pid();
    }

    @Override
    public OutputStream input() {
      return OutputStream.nullOutputStream();
    }

    @Override
    public InputStream output() {
      return output;
    }

    @Override
    public InputStream errors() {
      return errors;
    }

    @Override
    public int awaitEnd() throws IOException {
      OptionalInt exitCode = report();
      if (exitCode.isEmpty()) {
        return awaitTeardown();
      }
      Turn next = endUnsignalled() ? nextTurn() : null;
      if (next == null) {
        // The report may be forged, so nothing counts as ended until all has been.
        ReusedSandbox.this.discard();
      } else {
        onNext.accept(next);
      }
      return exitCode.getAsInt();
    }

    @Override
    public void interrupt() {
      signal(host::interrupt);
    }

    @Override
    public void kill() {
      signal(host::kill);
    }

    /** A late signal must not reach the next command. */
    private synchronized void signal(Runnable send) {
      if (!over) {
        signalled = true;
        send.run();
      }
    }

    private synchronized boolean endUnsignalled() {
      over = true;
      return !signalled;
    }

    private void closeStreams() {
      try (var _ = script;
          var _ = output;
          var _ = errors) {
        // Closing them is all.
      } catch (IOException cannotHappenToPipes) {
        throw new UncheckedIOException(cannotHappenToPipes);
      }
    }
  }
}
