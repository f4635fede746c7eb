package dev.fleetbridge.device.processes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.confinement.Bounds;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.tools.ToolSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With the sandbox off, so that it needs nothing of the machine. */
class RunCommandTest {
  private static final String SHELL = "mode: unrestricted, sandbox: off";

  @AutoClose private CommandDevice device;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    device = new CommandDevice(folder);
    device.environment.putAll(Map.of("SERVICE_TOKEN", "secret", "COLOUR", "blue"));
    device.start(SHELL);
  }

  @Test
  void a_quick_failure_gives_its_errors_and_code_at_once_and_later() {
    JsonNode result = device.run("echo bad >&2; exit 3");

    assertThat(result.get("stderr").asText()).isEqualTo("bad\n");
    assertThat(result.get("exit_code").asInt()).isEqualTo(3);
    assertThat(device.read(result.get("session_id").asText(), "cursor", 0).get("output").asText())
        .isEqualTo("bad\n");
    assertThat(device.command("echo a; echo b >&2").text())
        .matches("exit 0( in \\d+ ms)?\na\n\\[stderr]\nb\n");
  }

  @Test
  void a_timeout_ends_the_whole_tree_and_keeps_the_output() {
    String seconds = CommandDevice.uniqueSeconds();
    JsonNode result =
        device.run(
            "echo one; sleep %1$s & (env -i setsid sleep %1$s &); sleep %1$s".formatted(seconds),
            "timeout_seconds",
            1);

    assertThat(result.get("stdout").asText()).isEqualTo("one\n");
    assertThat(result.get("timed_out").asBoolean()).isTrue();
    assertThat(CommandDevice.sleepers(seconds)).isEmpty();
  }

  @Test
  void cancelling_ends_the_whole_tree() {
    String seconds = CommandDevice.uniqueSeconds();
    var call =
        device
            .command(
                "(setsid sleep %1$s &); env -i setsid sleep %1$s & sleep %1$s".formatted(seconds))
            .send();
    CommandDevice.awaitSleepers(seconds, 3);

    call.cancel();

    assertThat(call.problem().code()).isEqualTo(ErrorCode.CANCELLED);
    CommandDevice.awaitSleepers(seconds, 0);
  }

  @Test
  void a_command_that_outlasts_its_call_goes_on_as_a_session_and_runs_once() throws IOException {
    var call =
        device
            .command("echo ran >> log; echo first; until [ -e go ]; do sleep 0.02; done; echo ok")
            .within(Duration.ofSeconds(4));
    JsonNode early = call.json();
    assertThat(early.get("running").asBoolean()).isTrue();
    assertThat(call.progress()).anyMatch(message -> message.endsWith("first"));
    assertThat(device.call("list_sessions").text()).contains(early.get("session_id").asText());

    Files.createFile(device.root.resolve("go"));

    assertThat(
            device
                .read(early.get("session_id").asText(), "wait_seconds", 30)
                .get("output")
                .asText())
        .isEqualTo("ok\n");
    assertThat(device.root.resolve("log")).hasContent("ran");
  }

  @Test
  void long_output_keeps_its_head_and_tail_and_counts_the_rest() {
    JsonNode result = device.run("seq 1 1000000; echo oops >&2");
    String output = result.get("stdout").asText();
    long dropped = result.get("dropped_bytes").asLong();
    String gap = "[" + dropped + " bytes left out]\n";

    assertThat(output)
        .startsWith("1\n2\n")
        .contains(gap)
        .endsWith("999999\n1000000\n")
        .hasSizeLessThan(Limits.REPLY_CHARS);
    assertThat(output.length() - gap.length() + dropped).isEqualTo(6_888_896);
    assertThat(result.get("stderr").asText()).isEqualTo("oops\n");
  }

  @Test
  void it_runs_in_a_root_without_input_or_credentials() throws IOException {
    Path inner = Files.createDirectory(device.root.resolve("é dir"));

    assertThat(device.output("pwd; cat", "cwd", "é dir")).isEqualTo(inner.toString());
    assertThat(device.output("env")).contains("COLOUR=blue").doesNotContain("secret");
    assertThat(device.command("pwd", "cwd", device.outside.toString()).problem().code())
        .isEqualTo(ErrorCode.PATH_DENIED);
  }

  @Test
  void it_inherits_none_of_the_nodes_descriptors() {
    assertThat(device.output("ls /proc/$$/fd; true")).isEqualTo("0\n1\n2");
  }

  @Test
  void a_malformed_command_is_refused() {
    assertThat(device.command(" ").problem().code()).isEqualTo(ErrorCode.INVALID_ARGUMENT);
    assertThat(device.command("echo a\0b").problem().message()).contains("NUL");
    assertThat(device.command("echo " + "€".repeat(100_000)).problem().code())
        .isEqualTo(ErrorCode.TOO_LARGE);
  }

  @Test
  void the_allowlist_goes_by_the_program_and_gives_no_shell() throws IOException {
    Path listed = device.install("greet", "echo hello \"$@\"");
    Path other = device.install("demo", "echo demo");
    Files.copy(other, device.root.resolve("greet"));
    device.start("mode: allowlist, sandbox: off, allowlist: [greet]");

    assertThat(device.output("greet 'a; b' $HOME")).isEqualTo("hello a; b $HOME");
    assertThat(device.output(listed.toString())).isEqualTo("hello");
    assertThat(List.of("demo", other.toString(), "./greet", "greet; demo", "greet $(demo)"))
        .allSatisfy(
            line ->
                assertThat(device.command(line).problem().code())
                    .isEqualTo(ErrorCode.COMMAND_DENIED));
  }

  @Test
  void commands_are_off_by_default_and_the_shell_can_be_chosen() throws IOException {
    assertThat(device.start("").command("true").problem().code())
        .isEqualTo(ErrorCode.TOOL_DISABLED);

    device.install("mysh", "echo \"mysh got $2\"");
    assertThat(device.start(SHELL + ", shell: mysh").output("x y")).isEqualTo("mysh got x y");
  }

  @Test
  void a_risky_command_waits_for_approval_and_explains_itself_alike() throws IOException {
    Path build = Files.createDirectory(device.root.resolve("build"));
    ToolSpec tool = device.capabilities().offered("run_command");

    Problem asked = device.command("rm -r build").problem();

    assertThat(asked.code()).isEqualTo(ErrorCode.APPROVAL_REQUIRED);
    assertThat(
            Bounds.NONE.apply(
                () ->
                    device
                        .capabilities()
                        .risksOf(
                            tool,
                            tool.bind(Json.object().put("command", "rm -r build")),
                            "caller")))
        .containsExactly(new Risk(Risk.Kind.DESTRUCTIVE_COMMAND, asked.message()));
    assertThat(build).exists();
    device.command("rm -r build").approved(Risk.Kind.DESTRUCTIVE_COMMAND).text();
    assertThat(build).doesNotExist();
  }

  @Test
  void a_catastrophic_command_is_refused_even_when_nothing_is_asked() throws IOException {
    device.install("diskpart", "touch ran");
    device.start(SHELL, "profile: full");

    assertThat(device.command("diskpart").approved(Risk.Kind.values()).problem().code())
        .isEqualTo(ErrorCode.COMMAND_DENIED);
    assertThat(device.root.resolve("ran")).doesNotExist();
    assertThat(device.output("echo diskpart")).isEqualTo("diskpart");
  }

  @Test
  void without_bubblewrap_a_root_with_secrets_is_refused_with_the_remedy() throws IOException {
    CommandDevice.write(device.root.resolve(".env"), "secret");
    device.withoutBubblewrap().start("mode: unrestricted");

    Problem refused = device.command("touch ran").problem();

    assertThat(refused.code()).isEqualTo(ErrorCode.SANDBOX_UNAVAILABLE);
    assertThat(refused.remedy()).contains("commands.sandbox: off");
    assertThat(device.capabilities().describe()).anyMatch(line -> line.contains(refused.remedy()));
    assertThat(device.root.resolve("ran")).doesNotExist();
  }
}
