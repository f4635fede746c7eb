package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.broker.Supervision;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import dev.fleetbridge.device.sandbox.spawn.Families;
import dev.fleetbridge.device.sandbox.spawn.PosixSpawn;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.device.sandbox.spawn.SearchPath;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts programs that the owner chose. They can do all that the OS user can, except reach the
 * node's own folder and memory. None outlives the node. Every method may block.
 */
public final class Blindfold implements AutoCloseable {
  private static final int LANDLOCK_WITH_ALL_FILE_RIGHTS = 3;

  private final Path hidden;
  private final SearchPath trusted;
  private final Families families = new Families();
  private @Nullable List<String> launcher;

  /** The trusted folders of the PATH are those that no tool can write to. */
  public Blindfold(Path hidden, SearchPath trusted) {
    this.hidden = hidden;
    this.trusted = trusted;
  }

  public Child start(Program program) throws IOException {
    List<String> words = launcher();
    if (!words.isEmpty()) {
      return startOpenly(program.behind(words));
    }
    if (PosixSpawn.isSupported() && Ruleset.version() >= LANDLOCK_WITH_ALL_FILE_RIGHTS) {
      return startUnderLandlock(program);
    }
    throw new Refusal(
        ErrorCode.SANDBOX_UNAVAILABLE,
        "Nothing here can keep the server from reading " + hidden + ", so it was not started.",
        "The owner can install bubblewrap, or set `sandbox: false` for this server in device.yaml.");
  }

  /** Starts a program from which nothing is hidden. */
  public Child startOpenly(Program program) throws IOException {
    return families.startOpenly(program);
  }

  @Override
  public void close() throws IOException {
    families.close();
  }

  /** A throwaway thread restricts itself and spawns it. */
  private Child startUnderLandlock(Program program) throws IOException {
    // Or the program could read the node's memory through that thread.
    Descriptor.check(Syscall.PRCTL.call(Landlock.SET_DUMPABLE, 0), "prctl");
    try (Ruleset rules = Ruleset.allBut(hidden.toRealPath())) {
      BooleanSupplier restrict =
          () ->
              Syscall.PRCTL.call(Supervision.SET_NO_NEW_PRIVILEGES, 1) == 0
                  && Supervision.dropCapabilities()
                  && rules.restrictThread();
      return families.start(
          program,
          call ->
              CompletableFuture.supplyAsync(
                      () -> restrict.getAsBoolean() ? call.make() : Errno.EPERM,
                      task -> Pools.daemons("landlock").newThread(task).start())
                  .join(),
          true,
          (_, _) -> {});
    }
  }

  /** The words to put before a program. Empty if no such launcher works here. */
  private synchronized List<String> launcher() throws IOException {
    if (launcher == null) {
      Path real = PrivateFiles.createFolder(hidden).toRealPath();
      List<String> words =
          Files.isExecutable(Seatbelt.LAUNCHER)
              ? seatbelt(real)
              : trusted
                  .find("bwrap", real)
                  .map(program -> bubblewrap(program, real))
                  .orElse(List.of());
      launcher = !words.isEmpty() && works(words) ? words : List.of();
    }
    return launcher;
  }

  /** With a /proc of its own, it cannot go through the node's to the folder. */
  private static List<String> bubblewrap(Path program, Path hidden) {
    return List.of(
        program.toString(),
        "--dev-bind",
        "/",
        "/",
        "--tmpfs",
        hidden.toString(),
        "--unshare-pid",
        "--proc",
        "/proc",
        "--die-with-parent",
        "--cap-drop",
        "ALL",
        "--");
  }

  private static List<String> seatbelt(Path hidden) {
    return List.of(
        Seatbelt.LAUNCHER.toString(),
        "-D",
        "HIDDEN=" + hidden,
        "-p",
        "(version 1)(allow default)(deny file-read* file-write* (subpath (param \"HIDDEN\")))");
  }

  private boolean works(List<String> words) throws IOException {
    Child trial = startOpenly(Program.TRIAL.behind(words));
    trial.output().close();
    trial.errors().close();
    return trial.awaitEnd() == 0;
  }
}
