package dev.fleetbridge.device.sandbox;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import dev.fleetbridge.device.sandbox.spawn.Families;
import dev.fleetbridge.device.sandbox.spawn.PosixSpawn;
import dev.fleetbridge.device.sandbox.spawn.Program;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Confines a command with nothing installed: a throwaway thread restricts itself and spawns it.
 * Landlock only grants whole folders, so it cannot guard anything inside a root.
 *
 * @param lack why bubblewrap is not used
 */
record Landlock(Families families, String lack, String remedy) implements Backend {
  /** From this version on, a command cannot signal the node that watches over it. */
  private static final int MIN_VERSION = 6;

  private static final int SET_DUMPABLE = 4;
  private static final int SET_NO_NEW_PRIVILEGES = 38;
  private static final int CAPABILITIES_VERSION = 0x20080522;
  private static final int SET_FILTER = 1;
  private static final int WITH_LISTENER = 8;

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
  public Child start(Program program, Layout layout) throws IOException {
    // Or the command could read the node's memory through the thread that starts it.
    Descriptor.check(Syscall.PRCTL.call(SET_DUMPABLE, 0), "prctl");
    var temp = TempFolder.beside(layout.home());
    try (var rules = new Ruleset()) {
      rules.grant(layout, temp.path());
      byte[] filter =
          SyscallFilter.besideLandlock(
              layout.network(), layout.unixSockets() || Ruleset.tellsSocketsApart());
      PosixSpawn.Launcher launcher =
          (spawn, terminal) -> {
            if (terminal.isPresent()) {
              rules.grantDevice(terminal.get());
            }
            return spawnRestricted(
                spawn,
                rules.descriptor(),
                filter,
                path ->
                    layout.isInWritableRoot(path)
                        || path.startsWith(layout.home())
                        || path.startsWith(temp.path()));
          };
      return families.start(
          CommandHome.movedTo(layout.home(), temp.path(), program),
          launcher,
          false,
          (_, _) -> temp.remove());
    } catch (IOException | RuntimeException failure) {
      temp.remove();
      throw failure;
    }
  }

  /** Everything is prepared first, because the restricted thread could not even load a class. */
  private static int spawnRestricted(
      IntSupplier spawn, int ruleset, byte[] filter, Predicate<Path> isWritable)
      throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      long header = arena.allocateFrom(JAVA_INT, CAPABILITIES_VERSION, 0).address();
      long none = arena.allocate(JAVA_INT, 6).address();
      long program =
          arena
              .allocateFrom(
                  JAVA_LONG, filter.length / 8, arena.allocateFrom(JAVA_BYTE, filter).address())
              .address();
      var listener = new CompletableFuture<Long>();
      Supplier<Integer> restrictAndSpawn =
          () -> {
            boolean restricted =
                Syscall.PRCTL.call(SET_NO_NEW_PRIVILEGES, 1) == 0
                    && Syscall.CAPSET.call(header, none) == 0
                    && Syscall.LANDLOCK_RESTRICT_SELF.call(ruleset) == 0;
            listener.complete(
                restricted
                    ? Syscall.SECCOMP.call(SET_FILTER, WITH_LISTENER, program)
                    : -Errno.EPERM);
            return listener.join() >= 0 ? spawn.getAsInt() : Errno.EPERM;
          };
      var spawned =
          CompletableFuture.supplyAsync(
                  restrictAndSpawn,
                  task -> Thread.ofPlatform().daemon().name("landlock").start(task))
              .whenComplete((_, _) -> listener.complete((long) -Errno.EPERM));
      Thread.ofPlatform()
          .daemon()
          .name("call-broker")
          .start(
              new CallBroker(
                  Descriptor.of(listener.join(), "Restricting the command"), isWritable));
      return spawned.join();
    }
  }
}
