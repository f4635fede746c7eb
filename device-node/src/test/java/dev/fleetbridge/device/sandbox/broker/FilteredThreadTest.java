package dev.fleetbridge.device.sandbox.broker;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.device.sandbox.spawn.PosixSpawn;
import dev.fleetbridge.device.sandbox.spawn.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@EnabledOnOs(OS.LINUX)
@Tag("heavy")
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FilteredThreadTest {
  static List<Named<byte[]>> filters() {
    return List.of(
        named("bubblewrap", SyscallFilter.aroundNamespaces()),
        named("reused bubblewrap", SyscallFilter.aroundReusedNamespaces()),
        named("Landlock", SyscallFilter.besideLandlock(false, false)));
  }

  @ParameterizedTest
  @MethodSource("filters")
  void a_child_whose_node_dies_during_the_spawn_holds_no_port_and_ends(byte[] filter)
      throws IOException {
    var port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    var thread = new FilteredThread();
    thread.release();
    PosixSpawn.Launcher dyingNode =
        call -> {
          try (port;
              Listener listener = thread.start(call, filter, () -> true)) {
            Listener.Notice waiting = requireNonNull(listener.next());
            while (waiting.call() != FilteredCall.SIGACTION) {
              listener.letThrough(waiting);
              waiting = requireNonNull(listener.next());
            }
            port.close();
            new ServerSocket(port.getLocalPort(), 1, port.getInetAddress()).close();
          }
          return thread.awaitSpawn();
        };

    try (var spawn = new PosixSpawn()) {
      Child child = spawn.start(Program.TRIAL, dyingNode, (_, _) -> {});
      child.output().close();
      child.errors().close();
      assertThat(child.awaitEnd()).as("the exit code of a shell that can open nothing").isNotZero();
    } catch (IOException failure) {
      // Beside Landlock, the C library gives up when setsid goes unanswered.
      assertThat(failure).hasMessageEndingWith("failed with errno " + Errno.ENOSYS);
    }
  }
}
