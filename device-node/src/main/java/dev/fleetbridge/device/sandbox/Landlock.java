package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.broker.Notes;
import dev.fleetbridge.device.sandbox.broker.Supervision;
import dev.fleetbridge.device.sandbox.broker.SyscallFilter;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import dev.fleetbridge.device.sandbox.spawn.Families;
import dev.fleetbridge.device.sandbox.spawn.PosixSpawn;
import dev.fleetbridge.device.sandbox.spawn.Program;
import java.io.IOException;
import java.util.stream.Stream;

/**
 * Confines a command with nothing installed: a throwaway thread restricts itself and spawns it.
 * Landlock only grants whole folders, so it cannot guard anything inside a root.
 *
 * @param lack why bubblewrap is not used
 */
record Landlock(Families families, Roots roots, String lack, String remedy) implements Backend {
  /** From this version on, a command cannot signal the node that watches over it. */
  private static final int MIN_VERSION = 6;

  static final int SET_DUMPABLE = 4;
  private static final int ADOPT_ORPHANS = 36;

  static boolean isSupported() {
    return Ruleset.version() >= MIN_VERSION;
  }

  @Override
  public String name() {
    return "Landlock, as " + lack + ". So they have no loopback of their own";
  }

  @Override
  public void check(Layout layout) {
    Stream.concat(layout.hidden().stream().filter(layout::isInRoot), layout.readOnly().stream())
        .findFirst()
        .ifPresent(
            path -> {
              throw Backend.unavailable(
                  path
                      + " must be hidden or protected inside a root. That takes bubblewrap, and "
                      + lack
                      + ".",
                  remedy);
            });
  }

  @Override
  public Confined start(Program program, Layout layout) throws IOException {
    // Or the command could read the node's memory through the thread that starts it.
    Descriptor.check(Syscall.PRCTL.call(SET_DUMPABLE, 0), "prctl");
    // Yama lets the broker read only the memory of the node's descendants.
    Descriptor.check(Syscall.PRCTL.call(ADOPT_ORPHANS, 1), "prctl");
    var temp = TempFolder.beside(layout.home());
    try (var ruleset = new Ruleset()) {
      ruleset.grant(layout, temp.path());
      byte[] filter =
          SyscallFilter.besideLandlock(
              layout.network(), layout.unixSockets() || Ruleset.tellsSocketsApart());
      var notes = new Notes();
      var supervision =
          Supervision.ofLandlock(
              new LayoutRules(layout, roots, ruleset::grants),
              notes,
              program.streams() == Program.Streams.TERMINAL);
      // The spawning thread shares the command's domain, so it must not linger.
      supervision.release();
      PosixSpawn.Launcher launcher =
          call -> {
            if (call.terminal().isPresent()) {
              ruleset.grantDevice(call.terminal().get());
            }
            return supervision.spawn(
                call, filter, () -> Supervision.dropCapabilities() && ruleset.restrictThread());
          };
      Child.Aftermath aftermath =
          (_, _) -> {
            supervision.finish();
            temp.remove();
          };
      Program moved = CommandHome.movedTo(layout.home(), temp.path(), program);
      return new Confined(families.start(moved, launcher, false, aftermath), layout, notes);
    } catch (IOException | RuntimeException failure) {
      temp.remove();
      throw failure;
    }
  }
}
