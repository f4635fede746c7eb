package dev.fleetbridge.device.documents.parser;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.files.journal.Content;
import dev.fleetbridge.policy.documents.DocumentPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.PrivateFiles;
import dev.fleetbridge.runtime.install.Installation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** One parser, as the device sees it: a JVM with a capped heap, which is killed if it overruns. */
final class ParserProcess {
  /** How the JVM exits under ExitOnOutOfMemoryError. */
  private static final int OUT_OF_MEMORY = 3;

  private static final int EXIT_WAIT_SECONDS = 5;
  private static final int FIRST_HEAP_MEGABYTES = 96;

  /** What finds fonts and the time zone. The rest of the device's environment may hold secrets. */
  private static final Pattern PASSED_ON =
      Pattern.compile("(?i)HOME|LANG|LC_ALL|TZ|SystemRoot|windir|LOCALAPPDATA|TE?MP");

  private final Process process;
  private final Pipe pipe;
  private volatile boolean ended;

  private ParserProcess(Process process) {
    this.process = process;
    pipe = new Pipe(process.getInputStream(), process.getOutputStream());
  }

  static ParserProcess start(DocumentPolicy policy, Path scratch) throws IOException {
    return start(
        policy,
        scratch,
        Installation.cache(ParserRehearsal.CACHE)
            .map(cache -> "-XX:AOTCache=" + cache)
            .orElse("-XX:AOTMode=auto"));
  }

  static ParserProcess start(DocumentPolicy policy, Path scratch, String cacheFlag)
      throws IOException {
    PrivateFiles.createFolder(scratch);
    var command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            cacheFlag,
            "-Xmx" + policy.heapMegabytes() + "m",
            "-Xms" + Math.min(policy.heapMegabytes(), FIRST_HEAP_MEGABYTES) + "m",
            "-XX:+UseSerialGC",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+SuppressFatalErrorMessage",
            "-XX:+DisableAttachMechanism",
            "-XX:-UsePerfData",
            "-XX:+DisplayVMOutputToStderr",
            "-Xlog:disable",
            "-Djava.awt.headless=true",
            "-Duser.language=en",
            "-Duser.country=US",
            "-Dpdfbox.fontcache=" + scratch,
            "-Djava.io.tmpdir=" + scratch,
            "-Dorg.apache.commons.logging.Log=org.apache.commons.logging.impl.NoOpLog",
            "-cp",
            classPath(),
            ParserMain.class.getName());
    command.environment().keySet().removeIf(PASSED_ON.asMatchPredicate().negate());
    // What the libraries log may quote a document.
    return new ParserProcess(command.redirectError(ProcessBuilder.Redirect.DISCARD).start());
  }

  /** A cache fits one class path, and a gateway's differs from a device's. */
  private static String classPath() {
    return Installation.isKnown()
        ? Installation.distribution().resolve("lib") + File.separator + "*"
        : System.getProperty("java.class.path");
  }

  /** Lets it end by itself, as it must if it is to write a cache. */
  Process dismiss() throws IOException {
    process.getOutputStream().close();
    return process;
  }

  boolean isUsable() {
    return !ended && process.isAlive();
  }

  void end() {
    ended = true;
    // Process.destroy would also close the pipes, and so wait for a thread that is writing.
    process.toHandle().destroyForcibly();
  }

  Answer run(Task task, List<Content> inputs, Consumer<Runnable> onCancel) throws IOException {
    // Whichever comes first: empty once the exchange is over, or the reason to cut it short.
    var stop = new CompletableFuture<Optional<Problem>>();
    var _ =
        stop.completeOnTimeout(
                Optional.of(timedOut(task)), task.policy().timeoutSeconds(), TimeUnit.SECONDS)
            .thenAccept(reason -> reason.ifPresent(_ -> end()));
    onCancel.accept(() -> stop.complete(Optional.of(cancelled())));
    Supplier<Answer> reply;
    try {
      pipe.send(task, inputs);
      reply = pipe.receiveAnswer(task.policy().maxDocumentBytes());
    } catch (DiskException | RuntimeException | Error midway) {
      end();
      throw midway;
    } catch (IOException broken) {
      stop.complete(Optional.empty());
      throw new Refusal(stop.join().orElseGet(() -> died(task)));
    } finally {
      if (!stop.complete(Optional.empty())) {
        ended = true;
      }
    }
    return reply.get();
  }

  private Problem died(Task task) {
    Process gone =
        process.onExit().completeOnTimeout(process, EXIT_WAIT_SECONDS, TimeUnit.SECONDS).join();
    int exit = gone.isAlive() ? -1 : gone.exitValue();
    end();
    return exit == OUT_OF_MEMORY
        ? new Problem(
            ErrorCode.TOO_LARGE,
            "%s needs more than the %d MiB that a parser may use, so nothing was done."
                .formatted(task.subject(), task.policy().heapMegabytes()),
            "Ask for less of it, or have the owner raise documents.heap_megabytes.")
        : new Problem(
            ErrorCode.INTERNAL,
            "The parser ended (exit %d) while it worked on %s, so nothing was done."
                .formatted(exit, task.subject()),
            "Try once more: the next call starts a new parser.");
  }

  private static Problem timedOut(Task task) {
    return new Problem(
        ErrorCode.TIMED_OUT,
        "The parser was stopped after %d s on %s, so nothing was done."
            .formatted(task.policy().timeoutSeconds(), task.subject()),
        "Ask for less of it, or have the owner raise documents.timeout_seconds.");
  }

  private static Problem cancelled() {
    return new Problem(
        ErrorCode.CANCELLED,
        "The call was cancelled, so nothing was done.",
        "Call again if it is still wanted.");
  }
}
