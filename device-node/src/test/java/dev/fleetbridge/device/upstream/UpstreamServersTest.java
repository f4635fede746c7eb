package dev.fleetbridge.device.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
    device =
        TestDevice.start(
            folder.resolve("home"),
            "profile: %s\nmcpServers: {s: {command: sh, args: ['%s'], sandbox: false, required: true, %s%s}}"
                .formatted(profile, script, env, keys),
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

  @Test
  void an_idle_process_is_ended_and_started_again_on_demand() throws IOException {
    start("full", "idleTimeoutMs: 100");
    long pid = Long.parseLong(device.call("s__pid").text().replaceAll("\\D", ""));

    await().until(() -> ProcessHandle.of(pid).isEmpty());

    assertThat(device.call("s__pid").text()).contains("content");
  }
}
