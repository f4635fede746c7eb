package dev.fleetbridge.cli.upstream;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static dev.fleetbridge.cli.upstream.AskedClient.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.Node;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredSecrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What passes between clients and servers of both eras, over stdio and HTTP, on a remote device.
 */
@Tag("heavy")
class PassThroughIT {
  private static final String ALLOW = "policy: {default: allow}";
  private static final String EVERYTHING = "{'sampling': {}, 'elicitation': {}, 'roots': {}}";
  private static final String ASKS = "__test_input_required_result_";
  private static final List<Process> HTTP_SERVERS = new ArrayList<>();

  @TempDir static Path folder;
  @AutoClose private static TestFleet fleet;
  private static RawMcp alice;
  private static RawMcp bob;
  private static Path root;

  @BeforeAll
  static void startFleet() throws IOException {
    fleet = new TestFleet(folder).up("--no-local");
    Machine laptop = fleet.machine("laptop");
    root = laptop.root().toRealPath();
    Machine.write(root.resolve("inner/a.txt"), "inner file\n");
    new StoredSecrets(new Home(laptop.home()))
        .change(all -> all.put("KEY", "Bearer the-servers-own"));
    Machine.write(
        laptop.home().resolve("device.yaml"),
        "mcpServers:\n"
            + FixtureServer.entry("modern", "modern", ALLOW)
            + FixtureServer.entry("legacy", "legacy", ALLOW)
            + overHttp("modern")
            + overHttp("legacy")
            + real("everything", "@modelcontextprotocol/server-everything", "stdio")
            + real("everything-old", "server-everything-legacy", "stdio")
            + real("files", "@modelcontextprotocol/server-filesystem", root.toString()));
    fleet.join("laptop", "--root", root.toString());
    alice = fleet.client(fleet.token("alice"), "/mcp?toolsets=all");
    bob = fleet.client(fleet.token("bob"));
    List<String> expected =
        List.of(
            "modern__echo",
            "legacy__echo",
            "modern-http__echo",
            "legacy-http__echo",
            "everything__echo",
            "everything-old__echo",
            "files__read_text_file");
    eventually().until(() -> alice.toolNames().containsAll(expected));
  }

  @AfterAll
  static void stopServers() {
    HTTP_SERVERS.forEach(Process::destroyForcibly);
  }

  private static String overHttp(String era) throws IOException {
    int port = TestFleet.freePort();
    HTTP_SERVERS.add(new ProcessBuilder("node", FixtureServer.SCRIPT, era, "" + port).start());
    return "  %s-http: {url: 'http://127.0.0.1:%d/mcp', headerRefs: {Authorization: KEY}, %s}\n"
        .formatted(era, port, ALLOW);
  }

  private static String real(String name, String npmPackage, String argument) {
    return "  %s: {command: node, args: ['%s', '%s'], %s}\n"
        .formatted(
            name,
            FixtureServer.script("node_modules/" + npmPackage + "/dist/index.js"),
            argument,
            ALLOW);
  }

  static Stream<Arguments> everyPair() {
    return Stream.of("modern", "legacy")
        .flatMap(
            era ->
                Stream.of("modern", "legacy", "modern-http", "legacy-http")
                    .map(server -> Arguments.of(era, server)));
  }

  /** A client whose every answer has its name in it, and whose roots reach past the device's. */
  private static AskedClient named(String name, RawMcp token, String era) {
    return new AskedClient(token, era, EVERYTHING)
        .answering(
            question ->
                switch (question.path("method").asText()) {
                  case "roots/list" ->
                      json(
                          "{'roots': [{'uri': '%s'}, {'uri': 'file:///etc'}]}",
                          root.resolve("inner").toUri());
                  case "elicitation/create" ->
                      json("{'action': 'accept', 'content': {'name': '%s'}}", name);
                  default ->
                      json(
                          "{'role': 'assistant', 'model': 'm', 'content': {'type': 'text', 'text': 'says %s'}}",
                          name);
                });
  }

  @ParameterizedTest
  @MethodSource("everyPair")
  void questions_reach_only_their_own_caller_and_roots_only_narrow(String era, String server) {
    var calls = new HashMap<String, CompletableFuture<String>>();
    Map.of("Alice", alice, "Bob", bob)
        .forEach(
            (name, token) ->
                calls.put(
                    name,
                    CompletableFuture.supplyAsync(
                        () ->
                            named(name, token, era).call(server + ASKS + "multiple_inputs").text(),
                        Thread::startVirtualThread)));

    assertThat(calls.get("Alice").join())
        .contains("\"name\":\"Alice\"", "says Alice", root + "/inner")
        .doesNotContain("Bob", "/etc");
    assertThat(calls.get("Bob").join())
        .contains("\"name\":\"Bob\"", "says Bob")
        .doesNotContain("Alice");
    assertThat(named("Alice", alice, era).call(server + ASKS + "multi_round").text())
        .containsPattern("Alice.*Alice");
  }

  @ParameterizedTest
  @MethodSource("everyPair")
  void progress_comes_to_its_call_and_logs_only_to_a_client_that_asked(String era, String server) {
    var quiet = new AskedClient(alice, era, "{}");
    var logging = new AskedClient(bob, era, "{}").loggingFrom("info");

    quiet.call(server + "__test_tool_with_progress").text();
    quiet.call(server + "__test_tool_with_logging").text();
    logging.call(server + "__test_tool_with_logging").text();

    assertThat(quiet.notices).hasSize(3);
    assertThat(quiet.heard("progress").getLast())
        .isEqualTo(json("{'progressToken': 'mine', 'progress': 100, 'total': 100}"));
    assertThat(logging.heard("message"))
        .extracting(log -> log.path("data").asText())
        .containsExactly("0 done", "50 done", "100 done");
  }

  @ParameterizedTest
  @CsvSource({"legacy, modern", "modern, legacy", "legacy, modern-http", "legacy, legacy-http"})
  void a_cancellation_reaches_the_server(String era, String server) {
    var client = new AskedClient(alice, era, "{}");

    client.begin(server + "__hang").run();

    eventually().until(() -> client.call(server + "__cancellations").text().equals("1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"modern", "legacy"})
  void a_listener_hears_of_new_tools_and_of_its_own_resources(String era) {
    var listener = new AskedClient(alice, era, "{}");
    var other = new AskedClient(bob, era, "{}");
    String watched = "test://watched-resource";

    try (var _ = listener.listen(watched);
        var _ = other.listen("test://static-text")) {
      eventually()
          .until(
              () ->
                  !alice.call("modern__touch", "uri", watched).isError()
                      && !listener.heard("resources/updated").isEmpty());
      alice.call("legacy-http__test_trigger_tool_change").text();
      eventually()
          .until(
              () ->
                  !listener.heard("tools/list_changed").isEmpty()
                      && !other.heard("tools/list_changed").isEmpty());
    }

    assertThat(listener.heard("resources/updated").getFirst().path("uri").asText())
        .isEqualTo(watched);
    assertThat(other.heard("resources/updated")).isEmpty();
    assertThat(alice.toolNames()).anyMatch(name -> name.startsWith("legacy-http__added_"));
  }

  @ParameterizedTest
  @CsvSource({"modern, -32602", "legacy, -32002"})
  void prompts_resources_and_completions_pass_under_their_public_names(String era, int notFound) {
    AskedClient client = named("Alice", alice, era);

    assertThat(
            client.request("prompts/get", json("{'name': 'legacy" + ASKS + "prompt'}")).toString())
        .contains("Alice");
    assertThat(
            client.request("resources/read", json("{'uri': 'test://template/7/data'}")).toString())
        .contains("Data for ID: 7");
    assertThat(
            client
                .request("resources/read", json("{'uri': 'test://nothing'}"))
                .at("/error/code")
                .asInt())
        .isEqualTo(notFound);
    assertThat(
            client
                .request(
                    "completion/complete",
                    json(
                        "{'ref': {'type': 'ref/prompt', 'name': 'legacy__test_simple_prompt'}, 'argument': {'name': 'a', 'value': 'b'}}"))
                .at("/result/completion/values/0")
                .asText())
        .isEqualTo("test_simple_prompt:b");
  }

  @Test
  void a_state_is_good_once_for_its_own_caller_and_call() {
    AskedClient client = named("Alice", alice, "modern");
    ObjectNode call = AskedClient.params("legacy" + ASKS + "elicitation");
    ObjectNode retry = client.answered(call, client.round("tools/call", call));

    List<JsonNode> misuses =
        List.of(
            named("Bob", bob, "modern").round("tools/call", retry),
            client.round("tools/call", retry.deepCopy().put("name", "legacy__echo")));
    JsonNode proper = client.round("tools/call", retry);

    assertThat(proper.at("/result/content/0/text").asText()).contains("Alice");
    assertThat(Stream.concat(misuses.stream(), Stream.of(client.round("tools/call", retry))))
        .allSatisfy(
            refused ->
                assertThat(refused.at("/error/message").asText())
                    .contains("requestState is not that of this call"));
  }

  @Test
  void a_refused_question_ends_the_call_with_the_reason() {
    assertThat(
            new AskedClient(alice, "legacy", EVERYTHING)
                .call("legacy" + ASKS + "sampling")
                .refusal())
        .startsWith("CANCELLED")
        .contains("The user said no.");
  }

  @Test
  void unknown_fields_content_types_and_long_numbers_survive() {
    var client = new AskedClient(alice, "modern", "{}");
    JsonNode novel = client.call("legacy__novel").result();
    ObjectNode raw =
        AskedClient.params("modern__raw")
            .<ObjectNode>set("arguments", json("{'n': 12345678901234567.890}"))
            .set("_meta", json("{'traceparent': 't1'}"));

    assertThat(novel.toString())
        .contains(
            "{\"type\":\"hologram\",\"depth\":3}",
            "\"futureField\":2",
            "\"structuredContent\":[1]");
    assertThat(client.request("tools/list", Json.object()).toString())
        .contains("\"futureField\":1", "\"outputSchema\":{\"type\":\"array\"}");
    assertThat(client.request("tools/call", raw).toString())
        .contains("12345678901234567.890", "t1");
    assertThat(alice.call("modern__novel").structured()).isEqualTo(json("{'result': [1]}"));
    assertThat(
            alice.call("modern__own_device", "device", "laptop", "upstream_device", "phone").text())
        .isEqualTo("{\"device\":\"phone\"}");
    assertThat(alice.toolNames()).contains("modern__dotted_name").doesNotContain("modern__broken");
  }

  @Test
  void an_http_server_gets_its_own_secret_and_headers_and_never_the_callers_token() {
    assertThat(alice.call("modern-http__by_region", "region", "Zürich").text())
        .contains(
            "Bearer the-servers-own",
            "\"mcp-param-region\":\"=?base64?WsO8cmljaA==?=\"",
            "\"mcp-name\":\"by_region\"")
        .doesNotContain(alice.token());
  }

  @ParameterizedTest
  @CsvSource({
    "modern, everything",
    "legacy, everything",
    "modern, everything-old",
    "legacy, everything-old"
  })
  void server_everything_works(String era, String server) {
    AskedClient client = named("Alice", alice, era);

    assertThat(client.call(server + "__get-sum", "a", 2, "b", 3).text()).contains("5");
    assertThat(client.call(server + "__get-tiny-image").result().toString()).contains("image/png");
    assertThat(client.call(server + "__trigger-sampling-request", "prompt", "hello").text())
        .contains("says Alice");
    assertThat(
            client
                .request("prompts/get", json("{'name': '%s__simple-prompt'}", server))
                .at("/result/messages"))
        .isNotEmpty();
    assertThat(
            client
                .request("resources/read", json("{'uri': 'demo://resource/dynamic/text/1'}"))
                .at("/result/contents"))
        .isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"modern", "legacy"})
  void server_filesystem_works_and_takes_the_narrowed_roots_of_one_client(String era) {
    AskedClient narrow = named("Alice", alice, era);

    eventually()
        .until(
            () -> narrow.call("files__list_allowed_directories").text().endsWith(root + "/inner"));

    assertThat(narrow.call("files__read_text_file", "path", root + "/inner/a.txt").text())
        .isEqualTo("inner file\n");
    assertThat(narrow.call("files__read_text_file", "path", root + "/notes.txt").refusal())
        .contains("outside allowed directories");
    assertThat(bob.call("files__read_text_file", "path", root + "/notes.txt").text())
        .isEqualTo("notes of laptop\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"modern", "legacy"})
  void summarize_file_checks_the_path_and_asks_the_clients_model(String era) {
    AskedClient client = named("Alice", alice, era);

    assertThat(client.call("summarize_file", "path", "/etc/passwd").refusal())
        .startsWith("PATH_DENIED");
    assertThat(client.questions).isEmpty();
    assertThat(client.call("summarize_file", "path", "notes.txt").text())
        .endsWith("all 1 lines, summarized by m\nsays Alice");
    assertThat(client.questions.toString()).contains("notes of laptop");
    assertThat(client.heard("progress")).isNotEmpty();
    assertThat(
            new AskedClient(alice, era, "{}").call("summarize_file", "path", "notes.txt").refusal())
        .startsWith("UNSUPPORTED")
        .contains("sampling");
  }

  @ParameterizedTest
  @CsvSource({"v1, http", "v2, http", "v1, stdio", "v2, stdio"})
  void the_typescript_clients_take_every_list_and_answer_a_servers_question(
      String client, String transport) throws IOException {
    var variables = new HashMap<>(fleet.owner().environment());
    variables.put("FLEETBRIDGE_TOKEN", alice.token());
    String target = transport.equals("http") ? fleet.url() + "/mcp" : Machine.LAUNCHER.toString();

    assertThat(Node.run(folder, variables, "upstream/asked.js", client, transport, target).data())
        .contains("says " + client);
  }
}
