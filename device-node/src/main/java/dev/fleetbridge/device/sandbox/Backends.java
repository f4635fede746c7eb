package dev.fleetbridge.device.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.device.sandbox.spawn.Families;
import dev.fleetbridge.device.sandbox.spawn.PosixSpawn;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.device.sandbox.spawn.SearchPath;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Optional;

/** Chooses the best backend that works on this machine. */
final class Backends {
  private static final String INSTALL =
      "The owner can install bubblewrap (`apt install bubblewrap`, `dnf install bubblewrap`) and restart Fleetbridge.";
  private static final String REPAIR =
      "The owner can update bubblewrap, allow it user namespaces (docs/commands.md says how), and restart Fleetbridge.";

  private Backends() {}

  /**
   * Tries bubblewrap with a real command, and falls back on Landlock.
   *
   * @param trial a layout without roots
   * @param trusted the folders of the PATH that no command can write to
   */
  static Backend choose(Layout trial, SearchPath trusted, Families families, Roots roots) {
    if (Files.isExecutable(Seatbelt.LAUNCHER)) {
      return new Seatbelt(roots.rules());
    }
    if (!PosixSpawn.isSupported() || Disk.best() != Disk.LINUX) {
      return new Missing(
          "there is a sandbox only for macOS, and for Linux 5.14 with glibc 2.34 or later.",
          "The owner can run the device on such a system.");
    }
    Optional<Bubblewrap> bubblewrap =
        trusted
            .find("bwrap", trial.home())
            .map(
                program ->
                    new Bubblewrap(
                        program, trusted, DeviceFiles.copiesBeside(trial.home()), roots));
    Optional<String> fault = bubblewrap.flatMap(found -> faultOf(found, trial));
    if (bubblewrap.isPresent() && fault.isEmpty()) {
      return new SpareSandboxes(bubblewrap.get());
    }
    String lack =
        fault
            .map(text -> "bubblewrap does not work (" + text + ")")
            .orElse("bubblewrap is not installed");
    String remedy = bubblewrap.isPresent() ? REPAIR : INSTALL;
    return Landlock.isSupported()
        ? new Landlock(families, roots, lack, remedy)
        : new Missing(lack + ", and the kernel lacks the Landlock of Linux 6.12.", remedy);
  }

  private static Optional<String> faultOf(Backend backend, Layout trial) {
    String said = "";
    try {
      Child child = backend.start(Program.TRIAL, trial).child();
      child.output().close();
      try (InputStream errors = child.errors()) {
        said = new String(errors.readAllBytes(), UTF_8).strip();
      }
      return child.awaitEnd() == 0 ? Optional.empty() : Optional.of(said);
    } catch (IOException | Refusal failure) {
      return Optional.of(said.isEmpty() ? Failures.problemOf(failure).message() : said);
    }
  }

  private record Missing(String reason, String remedy) implements Backend {
    @Override
    public String name() {
      return "nothing";
    }

    @Override
    public void check(Layout layout) {
      throw Backend.unavailable(reason, remedy);
    }

    @Override
    public Confined start(Program program, Layout layout) {
      throw Backend.unavailable(reason, remedy);
    }
  }
}
