package dev.fleetbridge.device.processes;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With the sandbox off, so that it needs nothing of the machine. */
class SessionsTest {
  @AutoClose private CommandDevice device;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    device =
        new CommandDevice(folder)
            .start(
                "mode: unrestricted, sandbox: off, max_sessions: 2, spool_bytes: 4096, max_output_bytes: 1000");
  }

  @Test
  void unfinished_output_is_not_taken_for_a_prompt() {
    JsonNode result =
        device.open("printf 'collecting ... '; sleep 1; echo done", "wait_seconds", 30);

    assertThat(result.get("output").asText()).isEqualTo("collecting ... done\n");
    assertThat(result.get("running").asBoolean()).isFalse();
  }

  @Test
  void pipes_carry_input_and_its_end() {
    String id = device.session("echo ready; cat; echo bye", "ready");

    assertThat(device.type(id, "é one", "one").get("output").asText()).isEqualTo("é one\n");
    assertThat(device.type(id, "\u0004", "never").get("output").asText()).isEqualTo("bye\n");
    assertThat(
            device.call("interact_with_process", "session_id", id, "input", "x").problem().code())
        .isEqualTo(ErrorCode.SESSION_ENDED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ctrl_c_interrupts_and_the_session_goes_on(boolean pty) {
    String id =
        device.session(
            "trap 'echo caught' INT; echo ready; while :; do sleep 0.05; done",
            "ready",
            "pty",
            pty);

    JsonNode result = device.type(id, "\u0003", "caught");

    assertThat(result.get("output").asText()).contains("caught");
    assertThat(result.get("running").asBoolean()).isTrue();
  }

  @Test
  void a_terminal_is_given_when_asked_for_or_for_a_bare_shell() {
    assertThat(
            device.output(
                "tty; printf '\\033[31m10%%\\r\\033[Kdone\\033[0m' >/dev/tty", "pty", true))
        .matches("/dev/pts/\\d+\ndone");
    assertThat(device.run("tty").get("stdout").asText()).contains("not a tty");

    String id = device.session("sh", "[#$] $");
    assertThat(
            device
                .call("interact_with_process", "session_id", id, "input", "x".repeat(5000))
                .problem()
                .code())
        .isEqualTo(ErrorCode.TOO_LARGE);
    assertThat(device.type(id, "\u0004", "never").get("exit_code").asInt(-1)).isZero();
  }

  @Test
  void what_is_typed_into_a_shell_is_judged_like_a_command() {
    String shell = device.session("sh", "[#$] $");
    String other = device.session("echo ready; cat", "ready");

    assertThat(
            device
                .call("interact_with_process", "session_id", shell, "input", "rm -r build")
                .problem()
                .code())
        .isEqualTo(ErrorCode.APPROVAL_REQUIRED);
    assertThat(device.type(other, "rm -r build", "build").get("output").asText())
        .isEqualTo("rm -r build\n");
  }

  @Test
  void a_read_can_wait_for_quiet_and_refuses_a_bad_pattern_or_cursor() {
    String id = device.session("echo ready; cat", "ready");

    assertThat(device.read(id, "quiet_ms", 50).get("running").asBoolean()).isTrue();
    assertThat(
            device.call("read_process_output", "session_id", id, "wait_for", "(").problem().code())
        .isEqualTo(ErrorCode.INVALID_PATTERN);
    assertThat(
            device.call("read_process_output", "session_id", id, "cursor", 99).problem().message())
        .contains("past the end");
  }

  @Test
  void pages_and_the_dropped_count_add_up_and_a_lost_page_can_be_read_again() {
    JsonNode page = device.open("seq 1 10000", "wait_seconds", 30);
    String id = page.get("session_id").asText();
    long dropped = page.get("dropped_bytes").asLong();
    var text = new StringBuilder(page.get("output").asText());
    while (page.get("unread_bytes").asLong() > 0) {
      long cursor = page.get("next_cursor").asLong();
      JsonNode lost = device.read(id);
      page = device.read(id, "cursor", cursor);
      assertThat(page.get("output")).isEqualTo(lost.get("output"));
      text.append(page.get("output").asText());
    }

    assertThat(text).hasSize(4096);
    assertThat(text.toString())
        .isEqualTo(
            IntStream.rangeClosed(1, 10_000)
                .mapToObj(n -> n + "\n")
                .collect(joining())
                .substring((int) dropped));
  }

  @Test
  void a_character_written_a_byte_at_a_time_arrives_whole() {
    JsonNode first =
        device.open("printf 'a\\342'; read _; printf '\\202'; printf '\\254'", "wait_for", "a");

    assertThat(first.get("output").asText()).isEqualTo("a");
    assertThat(device.type(first.get("session_id").asText(), "", "never").get("output").asText())
        .isEqualTo("€");
  }

  @Test
  void a_session_is_private_to_its_caller() {
    String id = device.session("echo ready; cat", "ready");

    assertThat(
            List.of(
                device.call("read_process_output", "session_id", id),
                device.call("force_terminate", "session_id", id),
                device.call("interact_with_process", "session_id", id, "input", "x")))
        .allSatisfy(
            call -> assertThat(call.by("mallory").problem().code()).isEqualTo(ErrorCode.NOT_FOUND));
    assertThat(device.call("list_sessions").by("mallory").text()).isEqualTo("0 sessions");
    assertThat(device.call("list_sessions").text()).contains(id, "running");
  }

  @Test
  void a_running_command_counts_as_a_session() {
    String seconds = CommandDevice.uniqueSeconds();
    var command = device.command("sleep " + seconds).send();
    device.session("echo ready; cat", "ready");
    CommandDevice.awaitSleepers(seconds, 1);

    assertThat(device.command("true").problem().code()).isEqualTo(ErrorCode.BUSY);
    assertThat(device.command("true").by("bob").text()).startsWith("exit 0");
    command.cancel();
    assertThat(command.problem().code()).isEqualTo(ErrorCode.CANCELLED);
    device.output("true");
  }

  @Test
  void a_busy_caller_pushes_out_only_its_own_ended_commands() {
    String quiet = device.run("echo kept").get("session_id").asText();
    String busy = device.command("true").by("bob").json().get("session_id").asText();
    for (int i = 0; i < 24; i++) {
      device.command("true").by("bob").text();
    }

    assertThat(device.read(quiet, "cursor", 0).get("output").asText()).isEqualTo("kept\n");
    assertThat(device.call("read_process_output", "session_id", busy).by("bob").problem().code())
        .isEqualTo(ErrorCode.NOT_FOUND);
  }

  @Test
  void sessions_are_capped_for_each_caller_in_number_and_age() {
    device.session("echo ready; cat", "ready");
    String second = device.session("echo ready; cat", "ready");

    assertThat(device.call("start_process", "command", "true").problem().code())
        .isEqualTo(ErrorCode.BUSY);
    assertThat(device.call("start_process", "command", "true").by("bob").text())
        .contains("session_id");
    device.call("force_terminate", "session_id", second).text();
    assertThat(
            device
                .open("cat", "timeout_seconds", 1, "wait_seconds", 30)
                .get("timed_out")
                .asBoolean())
        .isTrue();
  }

  @Test
  void quick_commands_do_not_push_out_an_ended_session() {
    String id = device.open("echo built", "wait_seconds", 30).get("session_id").asText();
    String quick = device.run("true").get("session_id").asText();

    Stream.generate(() -> device.command("true")).limit(25).forEach(TestDevice.Pending::text);

    assertThat(device.read(id, "cursor", 0).get("output").asText()).isEqualTo("built\n");
    assertThat(device.call("read_process_output", "session_id", quick).problem().code())
        .isEqualTo(ErrorCode.NOT_FOUND);
  }

  @Test
  void terminating_a_session_or_stopping_the_device_ends_the_tree() {
    String seconds = CommandDevice.uniqueSeconds();
    String tree = "(env -i setsid sleep %1$s &); echo ready; sleep %1$s".formatted(seconds);
    String first = device.session(tree, "ready");
    device.session(tree, "ready");
    CommandDevice.awaitSleepers(seconds, 4);

    assertThat(
            device.call("force_terminate", "session_id", first).json().get("running").asBoolean())
        .isFalse();
    assertThat(CommandDevice.sleepers(seconds)).hasSize(2);
    device.close();
    assertThat(CommandDevice.sleepers(seconds)).isEmpty();
  }

  @Test
  void input_that_is_never_read_blocks_nothing_and_is_bounded() {
    String id = device.session("echo ready; sleep 300", "ready");
    Supplier<TestDevice.Pending> flood =
        () ->
            device.call(
                "interact_with_process",
                "session_id",
                id,
                "input",
                "x".repeat(100_000),
                "wait_seconds",
                0);

    Stream.generate(flood).limit(16).forEach(TestDevice.Pending::text);

    assertThat(flood.get().problem().code()).isEqualTo(ErrorCode.BUSY);
    assertThat(device.call("force_terminate", "session_id", id).text()).contains("exit 137");
  }
}
