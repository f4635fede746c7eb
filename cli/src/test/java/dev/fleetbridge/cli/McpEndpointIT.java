package dev.fleetbridge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.gateway.upstream.Relay;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcError;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The endpoint's answers to right and wrong requests, over HTTP and stdio. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class McpEndpointIT {
  private static final String PING = RawMcp.message(1, "ping", Json.object()).toString();

  @AutoClose private TestFleet fleet;
  private String token;
  private RawMcp client;
  private RawMcp files;

  @BeforeAll
  void start(@TempDir Path folder) {
    fleet = new TestFleet(folder).up("--write");
    token = fleet.token("claude");
    client = fleet.client(token);
    files = fleet.client(fleet.token("editor", "--route", "files"), "/mcp/files");
  }

  @AfterEach
  void other_calls_are_unharmed() {
    assertThat(client.call("read_file", "path", "notes.txt").text()).contains("notes of gateway");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {"jsonrpc":                                                              | 400 | -32700 | not valid JSON
      ``                                                                       | 400 | -32700 | empty
      {"jsonrpc":"2.0","id":1,"id":2,"method":"ping"}                          | 400 | -32700 | repeated key
      42                                                                       | 400 | -32600 | jsonrpc
      []                                                                       | 400 | -32600 | batch
      {"jsonrpc":"2.0","id":null,"method":"ping"}                              | 400 | -32600 | id must be
      {"jsonrpc":"2.0","id":1,"method":"ping","params":[]}                     | 400 | -32600 | params
      {"jsonrpc":"2.0","id":1,"method":"nope"}                                 | 200 | -32601 | 'nope'
      {"jsonrpc":"2.0","id":1,"method":"tools/call"}                           | 200 | -32602 | name
      {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"red_file"}} | 200 | -32602 | Did you mean 'read_file'?
      """)
  void a_malformed_message_gets_its_own_error(String body, int status, int code, String hint) {
    assertError(client.post(body), status, code, hint);
  }

  @Test
  void wrong_arguments_are_a_tool_error_that_names_the_valid_ones() {
    assertThat(client.call("read_file", "path", "notes.txt", "limit", 1, "offset", "x").refusal())
        .startsWith("INVALID_ARGUMENT")
        .contains("Unknown argument 'limit'", "length", "'offset' must be a whole number");
  }

  @Test
  void a_body_over_the_limit_is_refused_and_one_at_it_is_served() {
    assertError(
        client.post(PING + " ".repeat(Limits.MESSAGE_BYTES)), 413, RpcError.REFUSED, "16 MiB");
    assertThat(client.post(PING + " ".repeat(Limits.MESSAGE_BYTES - PING.length())).statusCode())
        .isEqualTo(200);
  }

  @Test
  void there_is_no_way_in_without_a_token() {
    assertError(fleet.client("").post(PING), 401, RpcError.REFUSED, "No token");
    assertError(fleet.client("fbt_guess").post(PING), 401, RpcError.REFUSED, "not valid");
    assertThat(fleet.client("").post(PING).headers().firstValue("WWW-Authenticate"))
        .hasValueSatisfying(value -> assertThat(value).startsWith("Bearer"));
    assertThat(
            RawMcp.send(HttpRequest.newBuilder(URI.create(fleet.url() + "/healthz")).build())
                .join()
                .statusCode())
        .isEqualTo(200);
  }

  @Test
  void a_foreign_origin_or_host_is_refused() throws IOException {
    assertError(
        client.post(PING, "Origin", "http://pages.example"),
        403,
        RpcError.REFUSED,
        "allowed_origins");
    assertThat(client.post(PING, "Origin", fleet.url()).statusCode()).isEqualTo(200);
    assertThat(healthAs("rebound.example")).startsWith("HTTP/1.1 403").contains("allowed_hosts");
    assertThat(healthAs("localhost")).startsWith("HTTP/1.1 200");
    assertThat(healthAs("[::1]")).startsWith("HTTP/1.1 200");
  }

  @ParameterizedTest
  @CsvSource({"2025-03-26,2025-03-26", "2025-11-25,2025-11-25", "1999-01-01,2025-11-25"})
  void initialize_agrees_on_a_legacy_revision(String asked, String agreed) {
    JsonNode result =
        client.rpc("initialize", Json.object().put("protocolVersion", asked)).path("result");

    assertThat(result.path("protocolVersion").asText()).isEqualTo(agreed);
    assertThat(result.path("instructions").asText())
        .contains("Devices: local")
        .hasSizeLessThan(2048);
  }

  @Test
  void a_legacy_batch_is_answered_as_one() {
    JsonNode answers =
        RawMcp.messages(
                client.post(
                    "[" + PING + "," + RawMcp.toolCall(2, "read_file", "path", "notes.txt") + "]"))
            .getLast();

    assertThat(answers).extracting(answer -> answer.path("id").asInt()).containsExactly(1, 2);
  }

  @Test
  void a_modern_request_must_say_the_same_in_its_headers_and_body() {
    String discover = RawMcp.modern(RawMcp.message(1, "server/discover", Json.object())).toString();
    String call = RawMcp.modern(RawMcp.toolCall(1, "list_devices")).toString();

    assertThat(modern(discover, "server/discover", "x").body())
        .contains("\"supportedVersions\":[\"2026-07-28\"", "\"cacheScope\":\"private\"");
    assertThat(modern(call, "tools/call", "=?base64?bGlzdF9kZXZpY2Vz?=").body())
        .contains("\"resultType\":\"complete\"");
    assertError(modern(call, "tools/call", "read_file"), 400, -32020, "Mcp-Name");
    assertError(modern(discover, "tools/list", "x"), 400, -32020, "Mcp-Method");
    assertError(modern(PING, "ping", "x"), 400, -32602, "_meta");
    assertError(
        modern(RawMcp.modern(RawMcp.message(1, "ping", Json.object())).toString(), "ping", "x"),
        404,
        -32601,
        "'ping'");
    assertError(
        client.post(
            discover.replace(Revisions.MODERN, "2099-01-01"),
            "MCP-Protocol-Version",
            "2099-01-01",
            "Mcp-Method",
            "server/discover"),
        400,
        -32022,
        "2026-07-28");
  }

  @Test
  void a_client_that_listens_gets_its_stream_whatever_it_accepts() throws Exception {
    ObjectNode listen = RawMcp.modern(RawMcp.message(1, "subscriptions/listen", Json.object()));
    HttpRequest request =
        HttpRequest.newBuilder(
                client.request(
                    listen.toString(),
                    "MCP-Protocol-Version",
                    Revisions.MODERN,
                    "Mcp-Method",
                    "subscriptions/listen"),
                (name, _) -> !name.equals("Accept"))
            .header("Accept", "*/*")
            .build();

    try (var lines = RawMcp.HTTP.send(request, HttpResponse.BodyHandlers.ofLines()).body()) {
      assertThat(lines.filter(line -> line.startsWith("data:")).findFirst().orElseThrow())
          .contains("subscriptions/acknowledged");
    }
  }

  @Test
  void a_subscription_has_a_bounded_size_since_it_is_kept() {
    ObjectNode params = Json.object().put("uri", "file:///absent");
    assertThat(client.rpc("resources/subscribe", params).toString()).contains("no such resource");
    params.putObject("_meta").put(Relay.DEVICE, "d".repeat(5000));
    assertThat(client.rpc("resources/subscribe", params).toString()).contains("at most 4096");
  }

  @Test
  void a_mistyped_url_parameter_is_refused() {

    assertError(
        fleet.client(token, "/mcp?toolset=files").post(PING),
        400,
        RpcError.REFUSED,
        "Did you mean 'toolsets'?");
    assertError(
        fleet.client(token, "/mcp?toolsets=file").post(PING),
        400,
        RpcError.REFUSED,
        "Did you mean 'files'?");
    assertThat(fleet.client(token, "/mcp?toolsets=search").toolNames())
        .contains("search_code")
        .doesNotContain("read_file");
  }

  @Test
  void the_files_route_has_its_own_thirteen_tools_and_arguments() {
    Path root = fleet.owner().root();
    String file = root.resolve("route.txt").toString();

    assertThat(files.toolNames())
        .hasSize(13)
        .contains("start_search")
        .doesNotContain("search_code");
    assertThat(files.rpc("initialize", Json.object()).at("/result/instructions").asText())
        .contains(root + " (read-write)");
    files.call("write_file", "path", file, "content", "n=1\n").text();
    files.call("edit_block", "file_path", file, "old_string", "1", "new_string", "22").text();
    assertThat(
            files
                .call(
                    "start_search",
                    "path",
                    root.toString(),
                    "pattern",
                    "N=2+",
                    "search_type",
                    "content")
                .text())
        .contains("route.txt:1:n=22");
    assertThat(files.call("start_search", "path", root.toString(), "pattern", "ROUTE").text())
        .contains("route.txt");
    assertThat(files.call("read_file", "path", "route.txt").refusal()).contains("must be absolute");
    assertThat(files.call("read_file", "path", file, "device", "local").refusal())
        .contains("Unknown argument 'device'");
  }

  @Test
  void a_get_of_the_files_route_names_its_tools_to_its_own_tokens() {
    var get = HttpRequest.newBuilder(files.endpoint());
    assertError(
        RawMcp.send(get.setHeader("Authorization", "Bearer " + token).build()).join(),
        401,
        RpcError.REFUSED,
        "is for /mcp.");
    JsonNode card =
        RawMcp.messages(
                RawMcp.send(get.setHeader("Authorization", "Bearer " + files.token()).build())
                    .join())
            .getFirst();

    assertThat(card.path("service").asText()).isEqualTo("fleetbridge");
    assertThat(card.path("tools")).extracting(JsonNode::asText).isEqualTo(files.toolNames());
  }

  @Test
  void the_files_route_denies_everything_else_and_each_route_refuses_the_others_tokens() {
    assertError(
        fleet.client(token, "/mcp/files").post(PING), 401, RpcError.REFUSED, "is for /mcp.");
    assertError(fleet.client(files.token()).post(PING), 401, RpcError.REFUSED, "is for /mcp/files");
    assertError(
        files.post(RawMcp.toolCall(1, "get_system_info").toString()), 200, -32602, "no tool");
    assertError(
        files.post(
            RawMcp.message(1, "logging/setLevel", Json.object().put("level", "info")).toString()),
        200,
        -32601,
        "not served");
    assertThat(files.rpc("prompts/list", Json.object()).at("/result/prompts")).hasToString("[]");
    assertThat(
            fleet.owner().run("audit", "--caller", "editor", "--tool", "logging/setLevel").data())
        .contains("POLICY_DENIED");
  }

  @Test
  void stdio_with_a_root_needs_no_gateway_and_logs_a_blocked_path_to_clients_that_ask()
      throws IOException {
    Machine alone = fleet.machine("alone");
    Machine.Running stdio = alone.start("stdio", "--root", alone.root().getParent().toString());
    stdio.type(RawMcp.toolCall(1, "read_file", "path", "../gateway/root/notes.txt").toString());
    Machine.eventually().until(() -> stdio.out().contains("PATH_DENIED"));
    assertThat(stdio.out()).doesNotContain("notifications/message");

    stdio.type(
        RawMcp.message(2, "logging/setLevel", Json.object().put("level", "info")).toString());
    stdio.type("not json");
    stdio.type(RawMcp.toolCall(3, "list_directory", "path", "home").toString());
    stdio.type(RawMcp.toolCall(4, "read_file", "path", "root/notes.txt").toString());
    stdio.type(RawMcp.toolCall(5, "write_file", "path", "root/new.txt", "content", "x").toString());
    stdio.process().getOutputStream().close();

    assertThat(stdio.awaitExit().data().lines())
        .hasSize(7)
        .anyMatch(line -> line.contains("notifications/message") && line.contains("Blocked"))
        .anyMatch(line -> line.contains("-32700"))
        .anyMatch(line -> line.contains("\"id\":3") && line.contains("PATH_DENIED"))
        .anyMatch(line -> line.contains("\"id\":4") && line.contains("notes of alone"))
        .anyMatch(line -> line.contains("\"id\":5") && line.contains("TOOL_DISABLED"));
  }

  private HttpResponse<String> modern(String body, String method, String name) {
    return client.post(
        body, "MCP-Protocol-Version", Revisions.MODERN, "Mcp-Method", method, "Mcp-Name", name);
  }

  private String healthAs(String host) throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), fleet.port())) {
      socket
          .getOutputStream()
          .write(
              "GET /healthz HTTP/1.1\r\nHost: %s:%d\r\nConnection: close\r\n\r\n"
                  .formatted(host, fleet.port())
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static void assertError(
      HttpResponse<String> response, int status, int code, String hint) {
    JsonNode error = RawMcp.messages(response).getLast().path("error");
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(error.path("code").asInt()).isEqualTo(code);
    assertThat(error.path("message").asText()).contains(hint);
  }
}
