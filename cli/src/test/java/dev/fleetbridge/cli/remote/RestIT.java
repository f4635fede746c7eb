package dev.fleetbridge.cli.remote;

import static dev.fleetbridge.cli.fixtures.OAuthApp.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.OAuthApp;
import dev.fleetbridge.cli.fixtures.Programs;
import dev.fleetbridge.cli.fixtures.SignedCall;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Signed calls to a gateway's own device. ClusterIT sends them to a remote one. */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RestIT {
  @AutoClose private TestFleet fleet;
  private String key;

  @BeforeAll
  void start(@TempDir Path folder) {
    fleet = new TestFleet(folder).up("--root", ".", "--write");
    key = fleet.token("script", "--route", "rest");
  }

  private HttpResponse<String> send(SignedCall call) {
    return call.sendTo(fleet.url());
  }

  private static SignedCall reading(String key) {
    return SignedCall.of(key, "read_file", "path", "notes.txt");
  }

  private static void assertRefused(HttpResponse<String> response, int status, String... words) {
    assertThat(json(response, status).path("error").toString()).contains(words);
  }

  @Test
  void the_script_in_the_manual_works() {
    String manual = Machine.read(Path.of("../docs/remote-access.md"));
    String script =
        manual.substring(manual.indexOf("body='"), manual.indexOf("```", manual.indexOf("body='")));

    assertThat(Programs.run("env", "KEY=" + key, "GATEWAY=" + fleet.url(), "sh", "-ec", script))
        .contains("notes of gateway");
  }

  @Test
  void a_result_comes_as_a_record_or_as_text_and_is_audited() {
    JsonNode answer = json(send(reading(key)), 200);
    String asText =
        "{\"tool\": \"read_file\", \"arguments\": {\"path\": \"notes.txt\"}, \"format\": \"text\"}";

    assertThat(answer.path("result").toString()).startsWith("{").contains("notes of gateway");
    assertThat(json(send(SignedCall.withBody(key, asText)), 200).path("text").asText())
        .contains("\nnotes of gateway");
    assertThat(fleet.owner().run("audit", "--json").data().lines())
        .anyMatch(
            line -> line.contains(answer.path("request_id").asText()) && line.contains("script"));
  }

  @Test
  void a_picture_comes_in_base64() throws IOException {
    byte[] png = HexFormat.of().parseHex("89504e470d0a1a0a0000");
    Files.write(fleet.owner().root().resolve("a.png"), png);

    JsonNode image =
        json(send(SignedCall.of(key, "read_file", "path", "a.png")), 200).at("/images/0");

    assertThat(image.path("mime_type").asText()).isEqualTo("image/png");
    assertThat(image.path("data").binaryValue()).isEqualTo(png);
  }

  @Test
  void a_replay_runs_nothing_even_after_a_crash() throws IOException {
    SignedCall write = SignedCall.of(key, "write_file", "path", "once.txt", "content", "café");
    SignedCall read = reading(key);
    Path written = fleet.owner().root().resolve("once.txt");
    json(send(write), 200);
    json(send(read), 200);
    assertThat(written).usingCharset(UTF_8).hasContent("café");
    Files.delete(written);

    assertRefused(send(write), 401, "nonce was used");
    fleet.gateway().kill();
    fleet.up("--root", ".", "--write");

    assertRefused(send(write), 401, "nonce was used");
    assertRefused(send(read), 401, "nonce was used");
    assertThat(written).doesNotExist();
  }

  @Test
  void a_request_must_be_fresh_and_signed_by_a_key_which_is_no_bearer_token() {
    SignedCall good = reading(key);

    assertRefused(
        send(new SignedCall(key, good.body(), good.seconds() - 400, good.nonce())), 401, "clock");
    assertRefused(
        send(new SignedCall(fleet.token("bearer"), good.body(), good.seconds(), good.nonce())),
        401,
        "signature is wrong");
    assertRefused(
        OAuthApp.post(fleet.url() + "/api/v1/tool", good.body(), "Authorization", "Bearer " + key),
        401,
        "not signed");
    assertThat(fleet.client(key).post("{}").statusCode()).isEqualTo(401);
    json(send(good), 200);
  }

  @Test
  void a_key_has_the_limits_of_a_token_and_is_revoked_like_one() {
    String reader = fleet.token("reader", "--route", "rest", "--scopes", "computer:read");

    json(send(reading(reader)), 200);
    assertRefused(
        send(SignedCall.of(reader, "write_file", "path", "a", "content", "")), 403, "FORBIDDEN");
    fleet.owner().run("token", "revoke", "reader").data();
    assertRefused(send(reading(reader)), 401, "revoked");
  }

  @Test
  void a_failure_has_its_code_and_the_nearest_status() {
    assertRefused(
        send(SignedCall.of(key, "read_file", "path", "absent.txt")), 404, "NOT_FOUND", "remedy");
    assertRefused(
        send(SignedCall.of(key, "read_file", "path", "../outside.txt")), 403, "PATH_DENIED");
    assertRefused(
        send(SignedCall.of(key, "write_file", "path", ".mcp.json", "content", "{}")),
        403,
        "APPROVAL_REQUIRED");
    assertRefused(send(SignedCall.of(key, "read_fil")), 404, "UNKNOWN_TOOL", "read_file");
    for (String body :
        List.of(
            "",
            "[]",
            "{",
            "{}",
            "{\"tool\": \"read_file\", \"argument\": {}}",
            "{\"tool\": \"read_file\", \"arguments\": 1}")) {
      assertRefused(send(SignedCall.withBody(key, body)), 400, "INVALID_ARGUMENT");
    }
  }

  @Test
  void openapi_describes_every_tool_and_the_fields_that_replies_have() {
    JsonNode document = json(OAuthApp.get(fleet.url() + "/api/v1/openapi.json"), 200);
    JsonNode schemas = document.at("/components/schemas");

    assertThat(ToolCatalog.all())
        .allSatisfy(
            tool ->
                assertThat(schemas.path(tool.name()).at("/properties/arguments").toString())
                    .isEqualTo(tool.listing(true).path("inputSchema").toString()));
    assertThat(document.findValuesAsText("$ref"))
        .isNotEmpty()
        .noneMatch(ref -> document.at(ref.substring(1)).isMissingNode());
    assertThat(json(send(reading(key)), 200).properties())
        .allMatch(field -> schemas.at("/Success/properties").has(field.getKey()));
    assertThat(json(send(reading("wrong")), 401).path("error").properties())
        .isNotEmpty()
        .allMatch(field -> schemas.at("/Failure/properties/error/properties").has(field.getKey()));
  }
}
