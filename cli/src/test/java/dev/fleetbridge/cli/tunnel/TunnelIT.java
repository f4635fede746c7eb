package dev.fleetbridge.cli.tunnel;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static dev.fleetbridge.cli.fixtures.RawMcp.toolCall;
import static dev.fleetbridge.cli.tunnel.MockService.command;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.cli.tunnel.MockService.Posted;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** `fleetbridge tunnel`, between a real gateway and a mock of the service. */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TunnelIT {
  private static final String TUNNEL = "tunnel_1";
  private static final ObjectNode READ = toolCall(7, "read_file", "path", "notes.txt");

  @AutoClose private TestFleet fleet;
  @AutoClose private MockService service;
  private String token;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    service = new MockService();
    fleet = new TestFleet(folder).up("--root", ".", "--write", "--commands", "--no-sandbox");
    token = fleet.token("chatgpt", "--toolsets", "files,commands");
    tunnel(
            TUNNEL,
            MockService.KEY,
            token,
            "--channel",
            "typed=" + fleet.url() + "/mcp?structured=true")
        .awaitLog("Polling");
  }

  private Machine.Running tunnel(String id, String key, String actingAs, String... flags) {
    return fleet
        .owner()
        .start(
            Map.of("CONTROL_PLANE_API_KEY", key, "FLEETBRIDGE_TOKEN", actingAs),
            Stream.concat(Stream.of("tunnel", id, "--service", service.url()), Stream.of(flags))
                .toArray(String[]::new));
  }

  private JsonNode ask(ObjectNode command) {
    service.send(TUNNEL, command);
    return service.lastWordOn(command.path("request_id").asText()).body();
  }

  private static ObjectNode with(ObjectNode command, String... headers) {
    for (int i = 0; i < headers.length; i += 2) {
      command.withObjectProperty("headers").putArray(headers[i]).add(headers[i + 1]);
    }
    return command;
  }

  private static String textIn(JsonNode response) {
    return response.at("/resp_json/result/content/0/text").asText();
  }

  @Test
  void a_session_is_opened_used_and_ended() {
    ObjectNode hello = Json.object().put("protocolVersion", "2025-11-25");
    hello.putObject("capabilities");
    hello.putObject("clientInfo").put("name", "test").put("version", "1");
    String session =
        ask(command("open", RawMcp.message(1, "initialize", hello)))
            .at("/resp_headers/Mcp-Session-Id/0")
            .asText();
    assertThat(session).isNotEmpty();

    JsonNode ack =
        ask(command("ack", RpcRequest.notification("notifications/initialized", Json.object())));
    assertThat(ack)
        .isEqualTo(
            Relay.response("notify_ack", 202).put("request_id", "ack").put("channel", "main"));

    assertThat(textIn(ask(with(command("use", READ), "Mcp-Session-Id", session))))
        .contains("notes of gateway");
    Posted used = service.lastWordOn("use");
    assertThat(used.type()).isEqualTo("jsonrpc_response");
    assertThat(used.body().at("/resp_json/id").asInt()).isEqualTo(7);
    assertThat(used.headers().getFirst("X-Tunnel-Shard-Token")).isEqualTo("shard of use");
    assertThat(used.body().toString()).doesNotContain("shard", token);

    ObjectNode end =
        with(command("end", READ), "Mcp-Session-Id", session)
            .put("command_type", "session_termination")
            .without("jsonrpc");
    assertThat(ask(end))
        .isEqualTo(
            Relay.response("session_termination_response", 204)
                .put("request_id", "end")
                .put("channel", "main"));
  }

  @Test
  void a_modern_request_keeps_its_headers_and_an_error_keeps_its_code_and_status() {
    ObjectNode modern = RawMcp.modern(READ.deepCopy());
    String[] headers = {
      "Mcp-Protocol-Version", Revisions.MODERN, "Mcp-Method", "tools/call", "Mcp-Name", "read_file"
    };

    assertThat(textIn(ask(with(command("modern", modern), headers)))).contains("notes of gateway");

    JsonNode refused = ask(with(with(command("mismatch", modern), headers), "Mcp-Name", "other"));
    assertThat(refused.path("resp_code").asInt()).isEqualTo(400);
    assertThat(refused.at("/resp_json/error/code").asInt()).isNegative().isNotEqualTo(-32603);
  }

  @Test
  void the_far_side_cannot_choose_another_token() {
    JsonNode response =
        ask(
            with(
                command("wider", toolCall(1, "list_devices")),
                "Authorization",
                "Bearer " + fleet.token("wide")));

    assertThat(textIn(response)).startsWith("FORBIDDEN");
  }

  @Test
  void each_channel_goes_to_its_own_url() {
    JsonNode typed = ask(command("typed", READ).put("channel", "typed"));

    assertThat(typed.path("channel").asText()).isEqualTo("typed");
    assertThat(typed.at("/resp_json/result/structuredContent").isObject()).isTrue();
    assertThat(
            ask(command("nowhere", READ).put("channel", "other"))
                .at("/resp_json/error/message")
                .asText())
        .contains("no channel");
  }

  @Test
  void a_slow_call_reports_progress_holds_up_no_other_and_is_not_hurt_by_a_lost_notification() {
    ObjectNode call =
        toolCall(
            1,
            "run_command",
            "command",
            "echo begun; until [ -e go ]; do sleep 0.05; done; echo ended");
    call.withObject("/params/_meta").put("progressToken", "p");
    service.answerResponses("slow", 429, 500);
    service.send(TUNNEL, command("slow", call));

    eventually().until(() -> service.postedFor("slow").size() == 2);
    assertThat(textIn(ask(command("meanwhile", READ)))).contains("notes of gateway");
    Machine.write(fleet.owner().root().resolve("go"), "");

    assertThat(textIn(service.lastWordOn("slow").body())).contains("begun\nended");
    assertThat(service.postedFor("slow"))
        .map(Posted::type)
        .containsExactly("jsonrpc_notify", "jsonrpc_notify", "jsonrpc_response");
  }

  @Test
  void failed_polls_and_responses_are_tried_again_and_the_call_runs_once() {
    service.answerPoll(TUNNEL, 503, "");
    service.answerPoll(TUNNEL, 200, "<html>");
    service.answerResponses("gone", 404);
    service.answerResponses("retried", 503, 429);

    service.send(
        TUNNEL,
        command("gone", READ),
        command("retried", toolCall(1, "run_command", "command", "echo ran >> runs.txt")));

    eventually().until(() -> service.postedFor("retried").size() == 3);
    assertThat(service.postedFor("retried").stream().map(Posted::body).distinct()).hasSize(1);
    assertThat(fleet.owner().root().resolve("runs.txt")).hasContent("ran");
    assertThat(service.postedFor("gone")).hasSize(1);
  }

  @Test
  void odd_commands_do_not_run_and_do_not_cost_their_batch() {
    ObjectNode write = toolCall(1, "write_file", "path", "never.txt", "content", "");
    ObjectNode deep = write.deepCopy();
    deep.withObject("/params" + "/a".repeat(100));

    service.send(
        TUNNEL,
        command("expired", write).put("response_timeout", "0s"),
        command("future", write).put("command_type", "a_future_type"),
        with(command("header", write), "Mcp-Name", "two\nlines"),
        command("deep", deep),
        command("plain", READ).put("response_timeout", "4.5s"));

    assertThat(textIn(service.lastWordOn("plain").body())).contains("notes of gateway");
    assertThat(List.of("header", "deep"))
        .allMatch(id -> service.lastWordOn(id).body().path("resp_code").asInt() == 400);
    assertThat(List.of("expired", "future")).allMatch(id -> service.postedFor(id).isEmpty());
    assertThat(fleet.owner().root().resolve("never.txt")).doesNotExist();
  }

  @Test
  void at_its_deadline_a_call_is_cancelled_in_either_era_and_not_answered() {
    Function<String, ObjectNode> endless =
        era ->
            toolCall(
                1,
                "run_command",
                "command",
                "echo $$ > " + era + ".tmp; mv " + era + ".tmp " + era + ".pid; exec sleep 300",
                "timeout_seconds",
                300);
    service.send(
        TUNNEL,
        with(command("legacy", endless.apply("legacy")), "Mcp-Session-Id", "session")
            .put("response_timeout", "3s"),
        with(
                command("current", RawMcp.modern(endless.apply("current"))),
                "Mcp-Protocol-Version",
                Revisions.MODERN,
                "Mcp-Method",
                "tools/call",
                "Mcp-Name",
                "run_command")
            .put("response_timeout", "3s"));

    for (String era : List.of("legacy", "current")) {
      Path pid = fleet.owner().root().resolve(era + ".pid");
      eventually()
          .until(
              () ->
                  Files.exists(pid)
                      && ProcessHandle.of(Long.parseLong(Machine.read(pid).strip())).isEmpty());
      assertThat(service.postedFor(era)).isEmpty();
    }
  }

  @Test
  void it_stops_and_says_why_when_a_secret_is_refused() {
    assertThat(tunnel("tunnel_2", "wrong", token).awaitExit().refusal())
        .contains("answered 401", "CONTROL_PLANE_API_KEY");
    assertThat(tunnel("tunnel_2", MockService.KEY, "wrong").awaitExit().refusal())
        .contains("refuses the token")
        .doesNotContain("Polling");

    Machine.Running revoked =
        tunnel("tunnel_2", MockService.KEY, fleet.token("brief")).awaitLog("Polling");
    fleet.owner().run("token", "revoke", "brief").data();
    service.send("tunnel_2", command("revoked", READ));

    assertThat(revoked.awaitExit().refusal()).contains("refuses the token");
    assertThat(service.lastWordOn("revoked").body().path("resp_code").asInt()).isEqualTo(401);
  }
}
