package dev.fleetbridge.device.processes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostProcessesTest {
  @AutoClose private CommandDevice device;

  private Process other;

  private final String tag = CommandDevice.uniqueSeconds();

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    device =
        new CommandDevice(folder)
            .start("mode: unrestricted, sandbox: off", "processes: {allow_kill: true}");
    var builder = new ProcessBuilder("sh", "-c", "read _", tag, "--password", "hunter2");
    builder.environment().put("PRIVATE", "hunter3");
    other = builder.start();
  }

  @AfterEach
  void stop() {
    other.destroyForcibly();
  }

  @Test
  void a_listing_masks_secrets_and_cannot_be_asked_about_them() {
    JsonNode found = device.call("list_processes", "name_filter", tag).json().get("processes");

    assertThat(found).hasSize(1);
    assertThat(found.get(0).get("pid").asLong()).isEqualTo(other.pid());
    assertThat(found.toString()).contains("--password ***").doesNotContain("hunter");
    assertThat(
            device
                .call("list_processes", "name_filter", tag + " --password h")
                .json()
                .get("matched")
                .asInt())
        .isZero();
    assertThat(device.call("list_processes", "limit", 1).text()).contains("[more:");
  }

  @Test
  void killing_needs_the_policy_and_an_approval() throws IOException {
    assertThat(device.call("kill_process", "pid", other.pid()).problem().code())
        .isEqualTo(ErrorCode.APPROVAL_REQUIRED);
    assertThat(other.isAlive()).isTrue();
    assertThat(
            device.call("kill_process", "pid", other.pid()).approved(Risk.Kind.KILL_PROCESS).text())
        .contains("SIGTERM", "it exited");
    assertThat(
            device
                .start("mode: unrestricted")
                .call("kill_process", "pid", other.pid())
                .problem()
                .code())
        .isEqualTo(ErrorCode.TOOL_DISABLED);
  }

  @Test
  void a_process_has_exited_although_its_parent_never_collects_it() throws IOException {
    other.destroyForcibly();
    other = new ProcessBuilder("sh", "-c", "sleep " + tag + " & echo $!; exec cat").start();
    long child = Long.parseLong(other.inputReader().readLine());
    // From its echo on, the parent is cat and no longer a shell, which would collect the child.
    other.outputWriter().append("echo\n").flush();
    assertThat(other.inputReader().readLine()).isEqualTo("echo");

    assertThat(device.call("kill_process", "pid", child).approved(Risk.Kind.KILL_PROCESS).text())
        .contains("it exited");
  }

  /** Unapproved, so that a fault here would end nothing. */
  @Test
  void the_node_its_threads_and_the_sessions_of_others_are_spared() throws IOException {
    long thread =
        Long.parseLong(
            Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName().toString());
    long session = device.open("cat", "wait_seconds", 0).get("pid").asLong();

    assertThat(List.of(ProcessHandle.current().pid(), thread))
        .allSatisfy(
            pid ->
                assertThat(device.call("kill_process", "pid", pid).problem().code())
                    .isEqualTo(ErrorCode.POLICY_DENIED));
    assertThat(device.call("kill_process", "pid", session).by("mallory").problem().code())
        .isEqualTo(ErrorCode.FORBIDDEN);
    assertThat(device.call("kill_process", "pid", session).problem().code())
        .isEqualTo(ErrorCode.APPROVAL_REQUIRED);
  }
}
