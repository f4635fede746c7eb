package dev.fleetbridge.device.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredSecrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that misbehave, each a few lines of shell. */
@Tag("heavy")
class UpstreamServersTest {
  /** It ignores all that it does not know, server/discover included. After `deaf`, pings too. */
  private static final String SERVER =
      """
      answer() { printf '{"jsonrpc":"2.0","id":%s,"result":%s}\\n' "${id%\\}}" "$1"; }
      tool() { printf '{"name":"%s","inputSchema":{"type":"object"}}' "$1"; }
      while read -r line; do
        id=${line##*:}
        case $line in
          *server/discover*) $ON_DISCOVER ;;
          *'"initialize"'*) answer '{"protocolVersion":"2024-11-05","capabilities":{"tools":{}}}' ;;
          *tools/list*) answer "{\\"tools\\":[$(tool pid),$(tool hang),$(tool deaf),$(tool die)]}" ;;
          *'"ping"'*) [ "$deaf" ] || answer '{}' ;;
          *'"pid"'*) answer "{\\"content\\":[{\\"text\\":\\"$$\\"}]}" ;;
          *'"deaf"'*) deaf=yes; answer '{}' ;;
          *'"die"'*) exit 9 ;;
        esac
      done
      """;

  @TempDir Path folder;
  @AutoClose private TestDevice device;

  private void start(String profile, String keys) throws IOException {
    Path script = Files.writeString(folder.resolve("server.sh"), SERVER);
    String env = keys.contains("env:") ? "" : "env: {ON_DISCOVER: exit}, ";
    startWith(
        "profile: %s\nmcpServers: {s: {command: sh, args: ['%s'], sandbox: false, required: true, %s%s}}"
            .formatted(profile, script, env, keys));
  }

  private void startWith(String policy) throws IOException {
    device =
        TestDevice.start(
            folder.resolve("home"),
            policy,
            (guardian, settings) ->
                List.of(UpstreamServers.start(guardian, settings, Roots.open(settings))));
  }

  @Test
  void a_server_that_ignores_discovery_is_legacy_and_strict_offers_only_its_read_only_tools()
      throws IOException {
    start("strict", "env: {ON_DISCOVER: 'true'}, policy: {readOnlyTools: [pid]}");

    assertThat(device.call("s__pid").text()).contains("content");
    assertThat(device.call("s__die").problem().code()).isEqualTo(ErrorCode.TOOL_DISABLED);
  }

  @Test
  void calls_past_the_bound_wait_and_one_that_takes_too_long_is_cancelled() throws IOException {
    start("full", "maxConcurrency: 1, callTimeoutMs: 1500");

    TestDevice.Pending hung = device.call("s__hang", "n", 1).send();
    Problem impatient = device.call("s__pid").within(Duration.ofSeconds(1)).problem();
    TestDevice.Pending patient = device.call("s__pid").send();

    assertThat(impatient.code()).isIn(ErrorCode.BUSY, ErrorCode.STILL_RUNNING);
    assertThat(hung.problem().code()).isEqualTo(ErrorCode.TIMED_OUT);
    assertThat(patient.text()).contains("content");
  }

  @Test
  void a_server_that_keeps_dying_is_left_alone_for_a_while() throws IOException {
    start("full", "failureCooldownMs: 60000");

    for (int i = 0; i < Breaker.FAILURES_TO_OPEN; i++) {
      assertThat(device.call("s__die").problem().render())
          .startsWith("OUTCOME_UNKNOWN")
          .contains("exited with code 9");
    }

    assertThat(device.call("s__pid").problem().message())
        .startsWith("Nothing ran, after 3 failures");
  }

  @Test
  void a_process_that_fails_its_health_check_is_replaced_before_the_call() throws IOException {
    start("full", "healthCacheMs: 0");
    String first = device.call("s__pid").text();
    assertThat(device.call("s__pid").text()).isEqualTo(first);

    device.call("s__deaf").text();

    assertThat(device.call("s__pid").text()).isNotEqualTo(first);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo cannot use $URL >&2; exit",
        "echo cannot use ${URL##*:} >&2; exit",
        "printf '{\"jsonrpc\":\"2.0\",\"id\":%s,\"error\":{\"message\":\"cannot use %s\"}}\\n' \"${id%\\}}\" $URL"
      })
  void what_a_failing_server_says_holds_no_piece_of_a_secret(String complaint) throws IOException {
    Files.writeString(
        folder.resolve("complain.sh"),
        "while read -r line; do id=${line##*:}; " + complaint + "; done");
    var home = new Home(folder.resolve("home"));
    new StoredSecrets(home)
        .change(
            all ->
                all.putAll(
                    Map.of(
                        "A",
                        "postgres",
                        "B",
                        "postgres://me:correct-horse@db",
                        "C",
                        "postgres://")));
    String server =
        "{command: sh, args: ['%s'], sandbox: false, required: true, envRefs: {USER: A, URL: B, SCHEME: C}}"
            .formatted(folder.resolve("complain.sh"));

    assertThatThrownBy(() -> startWith("mcpServers: {s: " + server + "}"))
        .hasStackTraceContaining("cannot use [secret]")
        .satisfies(failure -> assertThat(failure.toString()).doesNotContain("horse"));
  }

  @Test
  void an_idle_process_is_ended_and_started_again_on_demand() throws IOException {
    start("full", "idleTimeoutMs: 100");
    long pid = Long.parseLong(device.call("s__pid").text().replaceAll("\\D", ""));

    await().until(() -> ProcessHandle.of(pid).isEmpty());

    assertThat(device.call("s__pid").text()).contains("content");
  }
}
