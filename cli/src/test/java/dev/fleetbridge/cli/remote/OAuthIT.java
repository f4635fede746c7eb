package dev.fleetbridge.cli.remote;

import static dev.fleetbridge.cli.fixtures.OAuthApp.answer;
import static dev.fleetbridge.cli.fixtures.OAuthApp.get;
import static dev.fleetbridge.cli.fixtures.OAuthApp.header;
import static dev.fleetbridge.cli.fixtures.OAuthApp.json;
import static dev.fleetbridge.cli.fixtures.OAuthApp.post;
import static dev.fleetbridge.cli.fixtures.OAuthApp.sentBack;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.dashboard.OwnerSession;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.Node;
import dev.fleetbridge.cli.fixtures.OAuthApp;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Signing in to a gateway that has its own device and a remote one. */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OAuthIT {
  private static final String READING = "scope=computer:read&device=laptop&toolset=files";

  @AutoClose private TestFleet fleet;
  private Path folder;
  private OwnerSession owner;
  private OAuthApp app;

  @BeforeAll
  void start(@TempDir Path folder) {
    this.folder = folder;
    fleet = new TestFleet(folder).up("--root", ".", "--write");
    fleet.join("laptop", "--write");
    owner = OwnerSession.open(fleet.url(), fleet.owner());
    app = OAuthApp.register(fleet.url(), "<b>Editor</b>");
  }

  private String script(String... arguments) throws IOException {
    var variables = new HashMap<>(fleet.owner().environment());
    variables.putAll(Map.of("LAUNCHER", Machine.LAUNCHER.toString(), "GATEWAY", fleet.url()));
    return Node.run(folder, variables, arguments).data();
  }

  private static void assertFault(HttpResponse<String> response, int status, String error) {
    assertThat(json(response, status).path("error").asText()).as(response.body()).isEqualTo(error);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void the_typescript_client_signs_in_through_chromium_calls_refreshes_and_is_cut_off(
      String generation) throws IOException {
    assertThat(script("oauth-story.js", generation)).isEqualTo("cut off");
  }

  @Test
  void the_conformance_suite_s_authorization_scenarios_pass() throws IOException {
    assertThat(script("oauth-conformance.js", "" + TestFleet.freePort()))
        .contains("authorization-server-metadata-endpoint: 2 passed, 0 failed")
        .contains("authorization-code-grant: 1 passed, 0 failed");
  }

  @Test
  void a_401_leads_to_the_metadata_except_on_the_files_route() {
    String metadata = fleet.url() + "/.well-known/oauth-protected-resource/mcp";

    assertThat(header(fleet.client("").post("{}"), "WWW-Authenticate"))
        .isEqualTo("Bearer resource_metadata=\"" + metadata + "\", scope=\"computer:read\"");
    assertThat(header(fleet.client("fba_wrong").post("{}"), "WWW-Authenticate"))
        .contains("invalid_token", metadata);
    assertThat(header(fleet.client("", "/mcp/files").post("{}"), "WWW-Authenticate"))
        .doesNotContain("resource_metadata");
    assertThat(json(get(metadata), 200).path("resource").asText()).isEqualTo(fleet.url() + "/mcp");
    assertThat(header(fleet.client("", "/mcp/session").post("{}"), "WWW-Authenticate"))
        .contains(metadata + "/session");
    assertThat(json(get(metadata + "/session"), 200).path("resource").asText())
        .isEqualTo(fleet.url() + "/mcp/session");
  }

  @Test
  void a_grant_reaches_only_what_was_ticked_and_is_audited_under_its_name() {
    RawMcp client = app.client(app.signIn(owner, READING));

    assertThat(client.toolNames())
        .contains("read_file")
        .doesNotContain("write_file", "search_code");
    assertThat(client.call("read_file", "path", "notes.txt").text()).contains("notes of laptop");
    assertThat(client.call("read_file", "device", "local", "path", "notes.txt").refusal())
        .startsWith("UNKNOWN_DEVICE");
    assertThat(fleet.client(client.token(), "/mcp/files").post("{}").statusCode()).isEqualTo(401);
    assertThat(fleet.owner().run("audit", "--json").data())
        .contains("consent_given", "grant_created")
        .containsPattern("oauth:b-editor-b-.*read_file")
        .doesNotContain(client.token());
  }

  @Test
  void only_a_refusal_that_more_scope_would_mend_asks_for_a_step_up() {
    RawMcp client = app.client(app.signIn(owner, READING + "&toolset=commands"));

    HttpResponse<String> write =
        client.post(RawMcp.toolCall(1, "write_file", "path", "a", "content", "").toString());

    assertThat(write.statusCode()).isEqualTo(403);
    assertThat(header(write, "WWW-Authenticate"))
        .contains("insufficient_scope", "scope=\"computer:read computer:write\"");
    // The laptop runs no commands, whatever the scope.
    assertThat(client.call("run_command", "command", "true").refusal()).startsWith("FORBIDDEN");
  }

  @Test
  void only_the_owner_on_the_gateway_s_own_page_can_consent() {
    String allow = "decision=allow&" + READING;
    String token = app.signIn(owner, READING).path("access_token").asText();

    assertThat(
            List.of(
                post(app.request(), allow, "Authorization", "Bearer " + token),
                post(app.request(), allow, "Cookie", owner.cookie()),
                answer(owner, app.request(), allow, "Sec-Fetch-Site", "same-site")))
        .allSatisfy(
            response ->
                assertThat(header(response, "Location")).startsWith("/dashboard/sign-in?next="));
    assertThat(get(app.request()).body()).doesNotContain("Editor", "laptop");
    assertThat(sentBack(answer(owner, app.request(), allow, "Sec-Fetch-Site", "same-origin")))
        .containsKey("code")
        .containsEntry("state", "a b&c")
        .containsEntry("iss", fleet.url());
  }

  @Test
  void the_toolsets_that_are_ticked_at_first_are_those_of_the_client_s_url() {
    String ticked = "\"workspace\" checked";

    assertThat(answer(owner, app.request("resource", fleet.url() + "/mcp/session"), "").body())
        .contains(ticked);
    assertThat(answer(owner, app.request("resource", fleet.url() + "/mcp"), "").body())
        .doesNotContain(ticked);
  }

  @Test
  void the_page_ticks_only_reading_shows_a_name_as_text_and_cannot_be_framed() {
    HttpResponse<String> page =
        answer(
            owner,
            app.request("scope", "computer:write computer:execute", "state", "s".repeat(3000)),
            "");

    assertThat(page.body())
        .contains("&lt;b&gt;Editor", "\"computer:read\" checked")
        .doesNotContain("<b>", "\"computer:write\" checked", "\"laptop\" checked");
    assertThat(header(page, "Content-Security-Policy")).contains("frame-ancestors 'none'");
  }

  @ParameterizedTest
  @CsvSource({
    "device=laptop&toolset=files, No permission is ticked",
    "scope=computer:read&toolset=files, No device is ticked",
    "scope=computer:read&device=laptop, No toolset is ticked",
    "scope=desktop:observe&device=laptop&toolset=files, without the toolset desktop",
    "scope=computer:read&selector=lapto&toolset=files, No device named",
    "scope=computer:read&device=laptop&selector=env%3Dtest&toolset=files, cannot mix"
  })
  void an_incomplete_answer_is_shown_again_with_its_fault(String ticks, String fault) {
    assertThat(answer(owner, app.request(), "decision=allow&" + ticks).body())
        .contains(fault, "<form");
  }

  @ParameterizedTest
  @CsvSource({
    "code_challenge_method, plain, invalid_request",
    "code_challenge, '', invalid_request",
    "response_type, token, unsupported_response_type",
    "resource, https://other.example.test/mcp, invalid_target",
    "scope, computer:read, access_denied"
  })
  void a_refusal_goes_back_to_the_client_with_its_state_and_the_issuer(
      String name, String value, String error) {
    assertThat(sentBack(answer(owner, app.request(name, value), "decision=deny")))
        .containsEntry("error", error)
        .containsEntry("state", "a b&c")
        .containsEntry("iss", fleet.url())
        .doesNotContainKey("code");
  }

  @Test
  void an_unknown_client_or_redirect_is_never_redirected_to() throws IOException {
    try (var mock =
        ServerSocketChannel.open()
            .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      String document = "https://127.0.0.1:" + mock.socket().getLocalPort() + "/client.json";
      Map.of(
              app.request("client_id", "client_0"),
              "unknown here",
              app.request("client_id", document),
              "has no public address",
              app.request("redirect_uri", "http://localhost/other"),
              "has not registered",
              app.request() + "&state=again",
              "given twice")
          .forEach(
              (request, why) -> {
                HttpResponse<String> page = answer(owner, request, "decision=allow&" + READING);
                assertThat(page.statusCode()).isEqualTo(400);
                assertThat(page.body()).contains(why);
              });
      mock.configureBlocking(false);
      assertThat(mock.accept()).isNull();
    }
  }

  @Test
  void registration_keeps_the_redirects_that_are_allowed_and_needs_one() {
    ObjectNode metadata = Json.object().put("application_type", "native");
    metadata.putArray("redirect_uris").add("https://other.example.test/callback");
    assertFault(OAuthApp.register(fleet.url(), metadata), 400, "invalid_redirect_uri");

    metadata.withArrayProperty("redirect_uris").add(OAuthApp.REDIRECT);
    assertThat(json(OAuthApp.register(fleet.url(), metadata), 201).path("redirect_uris"))
        .map(JsonNode::asText)
        .containsExactly(OAuthApp.REDIRECT);
  }

  @Test
  void a_code_needs_its_verifier_and_this_resource() {
    String code = app.code(owner, READING);

    assertFault(app.redeem(code, "code_verifier", "x".repeat(43)), 400, "invalid_grant");
    assertFault(app.redeem(code, "code_verifier", ""), 400, "invalid_request");
    assertFault(
        app.redeem(code, "resource", "https://other.example.test/mcp"), 400, "invalid_target");
    assertThat(
            json(app.redeem(code, "resource", fleet.url() + "/mcp?toolsets=all"), 200)
                .path("scope")
                .asText())
        .isEqualTo("computer:read");
  }

  @Test
  void a_client_that_the_owner_added_with_a_secret_must_show_it() {
    List<String> added =
        fleet
            .owner()
            .run("oauth", "add-client", "script", "--redirect", OAuthApp.REDIRECT, "--secret")
            .data()
            .lines()
            .toList();
    var script = new OAuthApp(fleet.url(), added.getFirst());
    String code = script.code(owner, READING);

    assertFault(script.redeem(code), 401, "invalid_client");
    assertFault(script.redeem(code, "client_secret", "wrong"), 401, "invalid_client");
    JsonNode tokens = json(script.redeem(code, "client_secret", added.getLast()), 200);
    String basic =
        "Basic " + Base64.getEncoder().encodeToString(String.join(":", added).getBytes(UTF_8));
    json(
        post(
            fleet.url() + "/token",
            "grant_type=refresh_token&refresh_token=" + tokens.path("refresh_token").asText(),
            "Authorization",
            basic),
        200);

    assertThat(fleet.owner().run("oauth", "clients").data())
        .containsPattern(script.id() + " +script +manual");
    fleet.owner().run("oauth", "revoke-client", script.id()).data();
    assertThat(script.client(tokens).post("{}").statusCode()).isEqualTo(401);
  }

  @Test
  void a_client_can_give_its_grant_back() {
    JsonNode tokens = app.signIn(owner, READING);

    assertThat(
            post(
                    fleet.url() + "/revoke",
                    "client_id=" + app.id() + "&token=" + tokens.path("refresh_token").asText())
                .statusCode())
        .isEqualTo(200);

    assertThat(app.client(tokens).post("{}").statusCode()).isEqualTo(401);
    assertFault(app.refresh(tokens), 400, "invalid_grant");
  }

  @Test
  void no_malformed_parameter_is_answered_as_the_gateway_s_own_failure() {
    var softly = new SoftAssertions();
    List<String> names =
        List.of(
            "grant_type",
            "client_id",
            "client_secret",
            "client_assertion",
            "code",
            "code_verifier",
            "code_challenge",
            "code_challenge_method",
            "redirect_uri",
            "resource",
            "scope",
            "state",
            "prompt",
            "response_type",
            "response_mode",
            "request",
            "request_uri",
            "authorization_details");
    for (String name : names) {
      for (String value : List.of("", " ", "\0", "é %", "[{}]", "a:b", "x".repeat(600))) {
        softly
            .assertThat(app.redeem("code", name, value).statusCode())
            .as("/token %s=%s", name, value)
            .isBetween(400, 401);
        softly
            .assertThat(answer(owner, app.request(name, value), "decision=deny").statusCode())
            .as("/authorize %s=%s", name, value)
            .isIn(303, 400);
      }
    }
    for (String path : List.of("/token", "/revoke", "/register")) {
      for (String body :
          List.of(
              "",
              "%",
              "=&=",
              "[]",
              "token=+",
              "grant_type=refresh_token&refresh_token=+",
              "a=1&".repeat(16_000))) {
        softly
            .assertThat(post(fleet.url() + path, body).statusCode())
            .as("%s %.20s", path, body)
            .isBetween(400, 401);
      }
      softly
          .assertThat(
              post(fleet.url() + path, "token=a", "Authorization", "Basic Og==").statusCode())
          .isBetween(400, 401);
    }
    softly.assertAll();
  }

  @Test
  @Order(Order.DEFAULT + 1)
  void new_caps_narrow_an_old_grant_and_a_new_public_url_ends_it() {
    JsonNode tokens =
        app.signIn(
            owner,
            "scope=computer:read&scope=computer:write&device=*&toolset=files&toolset=search");
    RawMcp client = app.client(tokens);
    assertThat(client.toolNames()).contains("write_file", "search_code");

    restartWith(
        "oauth: {allow_scopes: ['computer:read'], allow_devices: [local], allow_toolsets: [files]}");
    assertThat(client.toolNames())
        .contains("read_file")
        .doesNotContain("write_file", "search_code");
    assertThat(client.call("write_file", "path", "a", "content", "").refusal())
        .startsWith("FORBIDDEN");
    assertThat(client.call("read_file", "device", "laptop", "path", "notes.txt").refusal())
        .startsWith("UNKNOWN_DEVICE");
    assertThat(answer(owner, app.request(), "").body())
        .contains("\"local\" checked")
        .doesNotContain("laptop", "computer:write");

    restartWith("serve: {public_url: 'https://fleet.example.test'}");
    HttpResponse<String> refused = client.post("{}");
    assertThat(refused.statusCode()).isEqualTo(401);
    assertThat(header(refused, "WWW-Authenticate"))
        .contains("https://fleet.example.test/.well-known/");
    assertFault(app.refresh(tokens), 400, "invalid_grant");
  }

  @Test
  @Order(Order.DEFAULT + 2)
  void with_oauth_off_its_tokens_and_endpoints_are_gone() {
    RawMcp client = app.client(app.signIn(owner, READING));
    assertThat(client.toolNames()).contains("read_file");

    restartWith("serve: {public_url: 'https://fleet.example.test'}\noauth: {enabled: false}");

    assertThat(client.post("{}").statusCode()).isEqualTo(401);
    assertThat(get(app.request()).statusCode()).isEqualTo(404);
  }

  private void restartWith(String config) {
    fleet.gateway().stop();
    Machine.write(fleet.owner().home().resolve("gateway.yaml"), config);
    fleet.up("--root", ".", "--write");
  }
}
