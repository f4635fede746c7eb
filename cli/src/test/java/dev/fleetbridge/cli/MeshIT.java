package dev.fleetbridge.cli;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One gateway and two devices, used as their owner would use them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MeshIT {
  @AutoClose private TestFleet fleet;
  private String token;
  private RawMcp client;
  private Machine laptop;

  @BeforeAll
  void start(@TempDir Path folder) {
    fleet = new TestFleet(folder).up("--write");
    fleet.join("laptop", "--write", "--commands", "--no-sandbox");
    laptop = fleet.machine("laptop");
    token = fleet.token("claude");
    client = fleet.client(token);
  }

  @Test
  void a_client_reads_edits_searches_and_runs_on_a_device_by_name() {
    client
        .call("write_file", "device", "laptop", "path", "hello.sh", "content", "echo hello wrold\n")
        .text();
    assertThat(
            client.call("search_code", "device", "laptop", "path", ".", "pattern", "wrold").text())
        .contains("hello.sh:1:echo hello wrold");
    client
        .call(
            "edit_block",
            "device",
            "laptop",
            "path",
            "hello.sh",
            "old_string",
            "wrold",
            "new_string",
            "world")
        .text();

    assertThat(client.call("run_command", "device", "laptop", "command", "sh hello.sh").text())
        .contains("hello world");
    assertThat(laptop.root().resolve("hello.sh")).hasContent("echo hello world");
    assertThat(fleet.owner().root().resolve("hello.sh")).doesNotExist();
  }

  @Test
  void with_no_device_named_a_call_goes_to_local_or_else_the_only_device_that_can() {
    assertThat(client.call("read_file", "path", "notes.txt").text()).contains("notes of gateway");
    assertThat(client.call("run_command", "command", "cat notes.txt").text())
        .contains("notes of laptop");
    assertThat(client.call("run_command", "device", "local", "command", "true").refusal())
        .startsWith("TOOL_DISABLED")
        .contains("--commands");
    assertThat(client.call("read_file", "device", "lapto", "path", "notes.txt").refusal())
        .startsWith("UNKNOWN_DEVICE")
        .contains("Did you mean 'laptop'?");
  }

  @Test
  void an_id_finds_its_own_device() {
    RawMcp structured = fleet.client(token, "/mcp?structured=true");
    String id =
        structured
            .call("search_files", "device", "laptop", "path", ".", "pattern", "notes")
            .structured()
            .path("search_id")
            .asText();

    assertThat(
            structured
                .call("get_more_search_results", "search_id", id)
                .structured()
                .path("path")
                .asText())
        .endsWith("laptop/root");
  }

  @Test
  void what_lies_outside_a_tokens_scopes_and_devices_is_hidden_and_refused() {
    RawMcp reader =
        fleet.client(fleet.token("reader", "--scopes", "computer:read", "--devices", "laptop"));

    assertThat(client.toolNames()).contains("write_file", "run_command");
    assertThat(reader.toolNames())
        .contains("read_file")
        .doesNotContain("write_file", "run_command");
    assertThat(reader.call("list_devices").text()).contains("laptop").doesNotContain("local");
    assertThat(reader.call("write_file", "path", "x", "content", "x").refusal())
        .startsWith("FORBIDDEN")
        .contains("computer:write");
    assertThat(reader.call("read_file", "device", "local", "path", "notes.txt").refusal())
        .startsWith("UNKNOWN_DEVICE");
    assertThat(reader.call("read_file", "path", "notes.txt").text()).contains("notes of laptop");
  }

  @Test
  void a_toolset_that_is_not_listed_is_refused() {
    assertThat(client.call("policy_status").refusal())
        .startsWith("FORBIDDEN")
        .contains("?toolsets=");
    assertThat(fleet.client(token, "/mcp?toolsets=policy").call("policy_status").text())
        .contains("balanced");
  }

  @Test
  void a_revoked_token_stops_working_and_no_token_is_ever_stored() throws IOException {
    String secret = fleet.token("short-lived");
    assertThat(fleet.client(secret).toolNames()).isNotEmpty();
    try (var files = Files.walk(fleet.owner().home())) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .noneMatch(file -> Machine.read(file).contains(secret));
    }

    fleet.owner().run("token", "revoke", "short-lived").data();

    assertThat(fleet.client(secret).post("{}").statusCode()).isEqualTo(401);
  }

  @Test
  void both_logs_hold_a_change_under_one_id_and_neither_holds_its_content() {
    client
        .call("write_file", "device", "laptop", "path", "audited.txt", "content", "private words")
        .text();

    JsonNode onGateway =
        fleet.owner().run("audit", "--json", "--tool", "write_file", "-n", "1").json().path(0);
    JsonNode onDevice =
        laptop.run("audit", "--json", "--request", onGateway.path("request_id").asText()).json();
    assertThat(onDevice)
        .extracting(record -> record.path("event").asText())
        .containsExactly("started", "finished");
    assertThat(List.of(onGateway, onDevice.path(1)))
        .allSatisfy(
            record ->
                assertThat(record.toString())
                    .contains(
                        "\"caller\":\"claude\"",
                        "audited.txt",
                        "\"bytes\":13",
                        "\"outcome\":\"OK\"")
                    .doesNotContain("private words"));
  }

  @Test
  void the_gateway_refuses_calls_while_it_cannot_audit_them() throws IOException {
    Path log = fleet.owner().home().resolve("audit/gateway.jsonl");
    Files.delete(log);
    Files.createDirectory(log);
    try {
      assertThat(client.call("write_file", "path", "unaudited.txt", "content", "x").refusal())
          .startsWith("AUDIT_FAILED");
      assertThat(client.call("read_file", "path", "notes.txt").refusal())
          .startsWith("AUDIT_FAILED");
      assertThat(fleet.owner().root().resolve("unaudited.txt")).doesNotExist();
    } finally {
      Files.delete(log);
    }
    client.call("write_file", "path", "unaudited.txt", "content", "x").text();
  }

  @Test
  void a_large_write_crosses_the_link_whole() {
    String content = "0123456789abcdé\n".repeat(50_000);

    client.call("write_file", "device", "laptop", "path", "large.txt", "content", content).text();

    assertThat(Machine.read(laptop.root().resolve("large.txt")).equals(content)).isTrue();
  }

  @Test
  void more_large_replies_than_the_link_holds_are_refused_and_the_link_stays_up()
      throws IOException {
    byte[] png = Arrays.copyOf(HexFormat.of().parseHex("89504e470d0a1a0a"), 3_500_000);
    Files.write(laptop.root().resolve("large.png"), png);

    var reads =
        Stream.generate(
                () -> client.callLater("read_file", "device", "laptop", "path", "large.png"))
            .limit(24)
            .toList();

    assertThat(reads.stream().map(CompletableFuture::join))
        .anyMatch(read -> !read.isError())
        .allMatch(read -> !read.isError() || read.refusal().startsWith("BUSY"));
  }

  @Test
  void an_enrolled_machine_does_not_move_to_another_gateway_unasked() {
    Machine copy = fleet.machine("enrolled");
    Machine.write(
        copy.home().resolve("keys/device.json"),
        Machine.read(laptop.home().resolve("keys/device.json")));
    String elsewhere =
        new Invite(
                "127.0.0.1",
                TestFleet.freePort(),
                "00".repeat(32),
                "00".repeat(Invite.SECRET_BYTES))
            .encode();

    assertThat(copy.run("join", elsewhere).refusal()).contains("ALREADY_EXISTS", "--replace");
    assertThat(copy.run("join", elsewhere, "--replace").refusal()).contains("GATEWAY_UNREACHABLE");
  }

  @Test
  void a_connection_that_is_reset_before_any_reply_still_cancels_a_modern_call()
      throws IOException {
    String body =
        RawMcp.modern(
                RawMcp.toolCall(
                    43, "run_command", "command", "echo $$ > reset.pid; exec sleep 300"))
            .toString();
    String head =
        "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nAccept: text/event-stream\r\nMCP-Protocol-Version: %s\r\nMcp-Method: tools/call\r\nMcp-Name: run_command\r\nContent-Length: %d\r\n\r\n"
            .formatted(token, Revisions.MODERN, body.length());
    ProcessHandle command;
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), fleet.port())) {
      socket.setSoLinger(true, 0);
      socket.getOutputStream().write((head + body).getBytes(UTF_8));
      command = commandThatWrote("reset.pid");
    }

    await().atMost(Duration.ofSeconds(30)).until(() -> !command.isAlive());
  }

  @Test
  void the_command_line_calls_tools_with_a_tokens_powers() {
    Machine owner = fleet.owner();
    String reader = fleet.token("shell", "--scopes", "computer:read");

    assertThat(
            owner
                .run("call", "read_file", "device=laptop", "path=notes.txt", "length=1", "--json")
                .json()
                .path("content")
                .asText())
        .contains("notes of laptop");
    assertThat(
            owner
                .start(
                    Map.of("FLEETBRIDGE_TOKEN", reader),
                    "call",
                    "write_file",
                    "path=a",
                    "content=b")
                .awaitExit()
                .refusal())
        .startsWith("FORBIDDEN");
    assertThat(
            owner
                .start(Map.of("FLEETBRIDGE_TOKEN", ""), "call", "list_devices")
                .awaitExit()
                .refusal())
        .startsWith("UNAUTHORIZED");
    assertThat(owner.run("devices", "--json").json())
        .anySatisfy(
            device ->
                assertThat(device.toString()).contains("\"device\":\"laptop\",\"online\":true"));
    assertThat(owner.run("status", "--json").json().path("mcp_url").asText())
        .isEqualTo(fleet.url() + "/mcp");
    assertThat(laptop.run("status", "--json").json().path("connected").asBoolean()).isTrue();
  }

  @Test
  void a_devices_owner_can_pause_and_resume_it() {
    laptop.run("device", "pause").data();
    String whilePaused =
        client.call("read_file", "device", "laptop", "path", "notes.txt").anyText();
    eventually()
        .until(
            () ->
                client.call("list_devices").text().contains("degraded (its owner has paused it)"));
    laptop.run("device", "resume").data();

    assertThat(whilePaused).startsWith("DEVICE_PAUSED");
    assertThat(client.call("read_file", "device", "laptop", "path", "notes.txt").text())
        .contains("notes of laptop");
  }

  @Test
  void a_second_process_with_the_same_identity_is_refused_here_or_elsewhere() {
    Machine copy = fleet.machine("copy");
    Machine.write(
        copy.home().resolve("keys/device.json"),
        Machine.read(laptop.home().resolve("keys/device.json")));

    assertThat(laptop.run("device", "run").refusal()).contains("ALREADY_RUNNING");
    assertThat(copy.run("device", "run").refusal()).contains("DUPLICATE_DEVICE");
    assertThat(client.call("read_file", "device", "laptop", "path", "notes.txt").text())
        .contains("notes of laptop");
  }

  @Test
  void an_invite_works_once_and_a_revoke_cuts_the_device_off() {
    String invite = fleet.invite("phone");
    Machine.Running phone = fleet.machine("phone").start("join", "-");
    phone.type(invite);
    phone.awaitLog("Connected to");
    assertThat(fleet.machine("latecomer").run("join", invite).refusal())
        .contains("INVITE_INVALID", "used already");
    assertThat(client.call("read_file", "device", "phone", "path", "notes.txt").text())
        .contains("notes of phone");

    fleet.owner().run("revoke", "phone").data();

    assertThat(client.call("read_file", "device", "phone", "path", "notes.txt").refusal())
        .startsWith("DEVICE_REVOKED");
    assertThat(phone.awaitExit().refusal()).contains("DEVICE_REVOKED");
    assertThat(fleet.machine("phone").run("device", "run").refusal()).contains("DEVICE_REVOKED");
  }

  @Test
  void cancelling_a_call_ends_its_command_in_either_era() {
    String legacy =
        RawMcp.toolCall(41, "run_command", "command", "echo $$ > legacy.pid; exec sleep 300")
            .toString();
    var pending = RawMcp.send(client.request(legacy, "Mcp-Session-Id", "mine"));
    ProcessHandle first = commandThatWrote("legacy.pid");
    String cancel =
        RpcRequest.notification("notifications/cancelled", Json.object().put("requestId", 41))
            .toString();
    client.post(cancel, "Mcp-Session-Id", "another client's");
    client.call("run_command", "command", "true").text();
    assertThat(first.isAlive()).isTrue();
    assertThat(client.post(cancel, "Mcp-Session-Id", "mine").statusCode()).isEqualTo(202);
    eventually().until(() -> !first.isAlive());
    assertThat(pending.join().body()).doesNotContain("result");

    String modern =
        RawMcp.modern(
                RawMcp.toolCall(
                    42, "run_command", "command", "echo $$ > modern.pid; exec sleep 300"))
            .toString();
    var abandoned =
        RawMcp.send(
            client.request(
                modern,
                "MCP-Protocol-Version",
                Revisions.MODERN,
                "Mcp-Method",
                "tools/call",
                "Mcp-Name",
                "run_command"));
    ProcessHandle second = commandThatWrote("modern.pid");
    abandoned.cancel(true);
    await().atMost(Duration.ofSeconds(30)).until(() -> !second.isAlive());
  }

  private ProcessHandle commandThatWrote(String pidFile) {
    Path file = laptop.root().resolve(pidFile);
    eventually().until(() -> Files.exists(file) && Machine.read(file).endsWith("\n"));
    return ProcessHandle.of(Long.parseLong(Machine.read(file).strip())).orElseThrow();
  }
}
