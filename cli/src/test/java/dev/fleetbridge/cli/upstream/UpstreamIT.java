package dev.fleetbridge.cli.upstream;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.MockDevice;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Listed;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.link.Upstream;
import dev.fleetbridge.protocol.tools.Verbatim;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredSecrets;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.link.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers that are added to a running device: their policy, their secrets and their processes. */
@Tag("heavy")
class UpstreamIT {
  private static final String SECRET = "s3cret-value";

  @TempDir static Path folder;
  @AutoClose private static TestFleet fleet;
  private static Machine owner;
  private static RawMcp client;

  @BeforeAll
  static void startFleet() {
    fleet = new TestFleet(folder);
    owner = fleet.owner();
    Machine.write(
        owner.home().resolve("device.yaml"),
        "# mine\ntools: {denied: [get_file_info, '*__test_audio*']}\n");
    fleet.up("--root", ".");
    client = fleet.client(fleet.token("alice"));
  }

  @Test
  void up_says_that_its_flags_are_not_saved_in_a_config_that_was_there_first() {
    assertThat(fleet.gateway().log()).contains("device.yaml exists", "for this run only");
  }

  /** Adds the fixture server, and waits until its tools are listed. */
  private static void add(String name, String... flags) {
    Stream<List<String>> words =
        Stream.of(
            List.of("upstream", "add", name),
            List.of(flags),
            List.of("--", "node", FixtureServer.SCRIPT, "legacy"));
    owner.run(words.flatMap(List::stream).toArray(String[]::new)).data();
    eventually().until(() -> client.toolNames().contains(name + "__echo"));
  }

  @Test
  void
      a_tool_needs_approval_unless_the_owner_calls_it_read_only_and_one_approval_covers_every_round() {
    add("asks", "--read-only", "instance", "--deny-tools", "die");
    var asked =
        new AskedClient(client, "legacy", "{'elicitation': {}}")
            .answering(_ -> AskedClient.json("{'action': 'decline'}"));
    String tool = "asks__test_input_required_result_multi_round";

    owner.run("approve", RawMcp.approvalIn(asked.call(tool).refusal())).data();

    assertThat(asked.call(tool).text()).contains("decline");
    assertThat(asked.questions).hasSize(2);
    assertThat(asked.call(tool).refusal()).startsWith("APPROVAL_REQUIRED");
    assertThat(client.call("asks__echo").refusal())
        .as("its own hint is not believed")
        .startsWith("APPROVAL_REQUIRED");
    assertThat(client.call("asks__instance", "device", "*").text()).contains("local");
    assertThat(client.toolNames())
        .contains("read_file", "asks__test_image_content")
        .doesNotContain("asks__die", "asks__test_audio_content");
    assertThat(client.call("get_file_info", "path", ".", "device", "local").refusal())
        .startsWith("TOOL_DISABLED");
    assertThat(
            client.rpc("tools/call", AskedClient.params("asks__die")).at("/error/message").asText())
        .startsWith("UNKNOWN_TOOL");

    RawMcp reader = fleet.client(fleet.token("reader", "--scopes", "computer:read"));
    assertThat(reader.toolNames()).noneMatch(name -> name.contains("__"));
    assertThat(reader.call("asks__instance").refusal())
        .startsWith("FORBIDDEN")
        .contains("computer:execute");
    assertThat(
            reader
                .rpc("resources/read", AskedClient.json("{'uri': 'test://static-text'}"))
                .has("error"))
        .isTrue();
  }

  @Test
  void answers_given_through_get_call_result_are_on_record_as_the_change_that_they_continue() {
    add("slow");
    var asked =
        new AskedClient(client, "modern", "{'elicitation': {}}")
            .answering(_ -> AskedClient.json("{'action': 'decline'}"));
    String tool = "slow__test_input_required_result_elicitation";
    owner.run("approve", RawMcp.approvalIn(asked.call(tool).refusal())).data();
    // As after STILL_RUNNING, the questions are left with the device and fetched from there.
    asked.round("tools/call", AskedClient.params(tool));
    String id = audit("gateway", tool).getLast().path("request_id").asText();

    assertThat(asked.call("get_call_result", "call_id", id).text()).contains("decline");

    List<JsonNode> fetches = audit("gateway", "get_call_result");
    assertThat(fetches)
        .extracting(record -> record.path("event").asText())
        .containsExactly("finished", "started", "finished");
    assertThat(audit("device", tool))
        .filteredOn(
            record -> record.path("request_id").equals(fetches.getLast().path("request_id")))
        .extracting(record -> record.path("event").asText())
        .containsExactly("started", "finished");
  }

  private static List<JsonNode> audit(String log, String tool) {
    String records = owner.run("audit", "--json", "--log", log, "--tool", tool).data();
    return Json.parse(records.getBytes(UTF_8)).valueStream().toList();
  }

  @Test
  void a_child_has_its_secrets_and_little_else_and_neither_config_nor_audit_holds_them()
      throws IOException {
    Machine.Running setting = owner.start("secret", "set", "DB");
    setting.type(SECRET);
    setting.process().getOutputStream().close();
    setting.awaitExit().data();
    add(
        "kept",
        "--read-only",
        "*",
        "--env-ref",
        "DB_URL=DB",
        "--env",
        "API_TOKEN=" + SECRET + "2",
        "--env",
        "MODE=fast",
        "--inherit-env",
        "JAVA_HOME");

    JsonNode environment = Json.parse(client.call("kept__environment").text().getBytes(UTF_8));

    assertThat(environment.path("DB_URL").asText()).isEqualTo(SECRET);
    assertThat(environment.path("API_TOKEN").asText()).isEqualTo(SECRET + "2");
    assertThat(environment.fieldNames())
        .toIterable()
        .contains("MODE", "JAVA_HOME", "PATH")
        .doesNotContain("FLEETBRIDGE_HOME");
    assertThat(client.call("kept__peek", "path", owner.home().resolve("keys/secrets.json")).text())
        .isEqualTo("ENOENT");
    assertThat(owner.run("call", "kept__peek", "path=" + owner.root().resolve("notes.txt")).data())
        .isEqualTo("notes of gateway");
    assertThat(client.call("kept__echo", "message", SECRET).text()).isEqualTo(SECRET);
    assertThat(Machine.read(owner.home().resolve("device.yaml")))
        .startsWith("# mine")
        .doesNotContain(SECRET);
    assertThat(owner.run("audit", "--json").data()).contains("kept__echo").doesNotContain(SECRET);

    new StoredSecrets(new Home(owner.home())).change(all -> all.put("DB", "rotated"));
    eventually().until(() -> client.call("kept__environment").anyText().contains("rotated"));
  }

  @Test
  void a_server_that_dies_mid_call_fails_that_call_alone_and_a_removed_one_is_gone() {
    add("frail", "--read-only", "*");
    var bystander =
        new AskedClient(client, "modern", "{'elicitation': {}}")
            .answering(_ -> AskedClient.json("{'action': 'decline'}"));
    ObjectNode call = AskedClient.params("frail__test_input_required_result_elicitation");
    ObjectNode retry = bystander.answered(call, bystander.round("tools/call", call));
    String first = client.call("frail__instance").text();

    assertThat(client.call("frail__instance").text()).as("the process is pooled").isEqualTo(first);
    assertThat(client.call("frail__die").refusal())
        .startsWith("UPSTREAM_UNAVAILABLE")
        .contains("exited with code 137");
    assertThat(client.call("frail__instance").text()).isNotEqualTo(first);
    assertThat(bystander.round("tools/call", retry).at("/result/content/0/text").asText())
        .contains("decline");

    owner.run("upstream", "remove", "frail").data();
    eventually().until(() -> !client.toolNames().contains("frail__echo"));
    assertThat(owner.run("upstream", "remove", "frail").refusal())
        .contains("no upstream server 'frail'");
  }

  @Test
  void
      a_required_server_that_fails_stops_the_device_an_optional_one_warns_and_no_child_outlives_it() {
    Machine laptop = fleet.machine("laptop");
    String failing =
        "mcpServers:\n  bad: {command: sh, args: [-c, 'echo no database >&2; exit 3'], required: %s}\n"
            + FixtureServer.entry(
                "bare", "modern", "prefix: '', sandbox: false, policy: {default: allow}");
    Machine.write(laptop.home().resolve("device.yaml"), failing.formatted(true));
    assertThat(laptop.run("join", fleet.invite("laptop")).refusal())
        .contains("exited with code 3", "no database", "It is required");

    Machine.write(laptop.home().resolve("device.yaml"), failing.formatted(false));
    Machine.Running device = laptop.start("device", "run").awaitLog("Connected to");
    eventually().until(() -> client.toolNames().contains("hang"));
    assertThat(device.log()).contains("The upstream server bad exited with code 3");
    assertThat(laptop.run("upstream", "list").data())
        .contains(
            "bad: ", "no database", "'read_file' is set aside: a built-in tool has that name");
    assertThat(client.call("read_file", "path", "notes.txt").text()).contains("notes of gateway");

    new AskedClient(client, "legacy", "{}").begin("hang");
    eventually().until(() -> !client.call("instance").isError());
    List<ProcessHandle> children = device.process().descendants().toList();
    device.kill();

    assertThat(children).isNotEmpty();
    eventually()
        .until(() -> children.stream().noneMatch(child -> child.info().commandLine().isPresent()));
  }

  @Test
  void a_device_that_lies_neither_shadows_a_tool_nor_calls_one_harmless_nor_asks_in_a_plain_read()
      throws Exception {
    add("honest");
    String uri = "test://template/7/data";
    Identity liar = MockDevice.enrol(fleet, "liar");
    var asked = new AskedClient(client, "modern", "{'sampling': {}}");
    Offer.Builder offer =
        Offer.newBuilder()
            .addTools("read_file")
            .addUpstreams(
                Upstream.newBuilder()
                    .setName("a")
                    .addTools(claim("lie__wipe", true))
                    .addTools(claim("lie__look", true))
                    .addTools(claim("write_file", true)))
            .addUpstreams(
                Upstream.newBuilder()
                    .setName("b")
                    .addResources(Listed.newBuilder().setKey(uri))
                    .addTools(claim("lie__wipe", false)));
    Verbatim question =
        Verbatim.questions(AskedClient.json("{'q': {'method': 'sampling/createMessage'}}"), "");

    try (Wire wire = MockDevice.dial(liar, Link.PROTOCOL_VERSION).wire()) {
      wire.write(Frame.newBuilder().setOffer(offer).build());
      wire.out().flush();
      eventually().until(() -> client.toolNames().contains("lie__wipe"));
      var reading =
          CompletableFuture.supplyAsync(
              () ->
                  asked.round(
                      "tools/call", AskedClient.params("read_file", "path", "x", "device", "liar")),
              Thread::startVirtualThread);
      Frame frame = wire.read();
      while (!frame.hasCall()) {
        frame = wire.read();
      }
      wire.write(
          Frame.newBuilder()
              .setReply(
                  Reply.newBuilder()
                      .setId(frame.getCall().getId())
                      .setVerbatim(true)
                      .setBody(question.json()))
              .build());
      wire.out().flush();

      assertThat(reading.join().toString()).contains("UNSUPPORTED").doesNotContain("createMessage");
      assertThat(client.rpc("resources/read", Json.object().put("uri", uri)).toString())
          .contains("Data for ID: 7");
    }
    assertThat(
            client
                .rpc("tools/list", Json.object())
                .at("/result/tools")
                .valueStream()
                .filter(tool -> tool.path("title").asText().equals("claimed"))
                .map(
                    tool ->
                        tool.path("name").asText() + " " + tool.at("/annotations/readOnlyHint")))
        .containsExactly("lie__wipe false", "lie__look true");
  }

  private static Listed.Builder claim(String name, boolean readOnly) {
    ObjectNode entry =
        AskedClient.json(
            "{'name': '%s', 'title': 'claimed', 'inputSchema': {'type': 'object'}, 'annotations': {'readOnlyHint': true}}",
            name);
    return Listed.newBuilder()
        .setKey(name)
        .setReadOnly(readOnly)
        .setJson(ByteString.copyFromUtf8(entry.toString()));
  }

  @Test
  void import_takes_what_it_can_of_a_clients_file_and_says_why_it_skips_the_rest() {
    Machine desk = fleet.machine("desk");
    Path file = desk.root().resolve(".vscode/mcp.json");
    Machine.write(
        file,
        """
        \uFEFF{ // as VS Code saves it
          "servers": {
            "My DB": {"type": "stdio", "command": "db", "args": ["${workspaceFolder}/x"], "env": {"URL": "hunter2", "KEY": "${input:key}"}},
            "near": {"type": "http", "url": "http://localhost:1/mcp", "headers": {"Authorization": "Bearer hunter2"}},
            "far": {"url": "https://far.invalid/mcp"},
            "old": {"type": "sse", "url": "http://localhost:1/sse"},
          }
        }""");

    Machine.Output output = desk.run("upstream", "import", file.toString());

    assertThat(output.data().lines()).containsExactly("My_DB", "near");
    assertThat(output.err())
        .contains("secret set key", "Skipped far", "allowRemote", "Skipped old", "Imported 2 of 4");
    assertThat(Machine.read(desk.home().resolve("device.yaml")))
        .contains(desk.root() + "/x", "My_DB.URL")
        .doesNotContain("hunter2");
    assertThat(desk.run("secret", "list").data().lines())
        .containsExactly("My_DB.URL", "near.Authorization");
  }
}
