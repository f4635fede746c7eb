package dev.fleetbridge.cli.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.Node;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The dashboard in Chromium, and its guards over bare HTTP. */
@Tag("heavy")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardIT {
  @TempDir static Path folder;
  @AutoClose private static TestFleet fleet;

  @BeforeAll
  static void start() {
    fleet = new TestFleet(folder).up("--no-local");
  }

  /** First, since it starts from an empty fleet. */
  @Test
  @Order(1)
  void each_action_works_in_a_browser() throws IOException {
    var variables = new HashMap<>(fleet.owner().environment());
    variables.put("GATEWAY", fleet.url());
    variables.put("LAUNCHER", Machine.LAUNCHER.toString());
    variables.put(
        "FIRST_LINK",
        Pattern.compile("http\\S+#\\w+")
            .matcher(fleet.gateway().log())
            .results()
            .findFirst()
            .orElseThrow()
            .group());

    assertThat(Node.run(folder, variables, Duration.ofMinutes(5), "dashboard/actions.js").data())
        .contains("fail 0");
  }

  @Test
  void the_api_needs_the_cookie_and_the_key_from_its_own_origin_and_takes_no_token() {
    var owner = OwnerSession.open(fleet.url(), fleet.owner());
    String token = fleet.token("assistant");

    assertThat(owner.post("fleet", "{}").statusCode()).isEqualTo(200);
    assertThat(
            List.of(
                new OwnerSession(fleet.url(), owner.cookie(), "").post("fleet", "{}"),
                new OwnerSession(fleet.url(), "a=b", owner.key()).post("fleet", "{}"),
                new OwnerSession(fleet.url(), "a=b", token)
                    .post("fleet", "{}", "Authorization", "Bearer " + token)))
        .allSatisfy(response -> assertRefused(response, 401, "you are not signed in"));
    assertRefused(
        owner.post("fleet", "{}", "Sec-Fetch-Site", "same-site"), 403, "Another site's page");
    assertRefused(
        owner.post("fleet", "{}", "Origin", "http://127.0.0.1:1"), 403, "Another site's page");
  }

  @Test
  void a_session_is_no_shell_and_ends_with_a_reset() {
    var owner = OwnerSession.open(fleet.url(), fleet.owner());

    assertRefused(
        owner.post("call", "{\"device\": \"desk\", \"tool\": \"run_command\"}"),
        403,
        "does not offer");
    assertRefused(owner.post("command", "{\"name\": \"LinkToDashboard\"}"), 403, "does not offer");
    assertThat(owner.post("command", "{\"name\": \"ListTokens\"}").statusCode()).isEqualTo(200);
    fleet.owner().run("dashboard", "--reset").data();
    assertRefused(
        owner.post("command", "{\"name\": \"ListTokens\"}"), 401, "you are not signed in");
  }

  /** Its twin is the first link, which is printed to a file that is not shared. */
  @ParameterizedTest
  @CsvSource({"file, exec \"$@\" 2> up.log", "pipe, exec \"$@\" 2> >(cat > up.log)"})
  void up_prints_no_link_where_an_assistant_may_read_it(String name, String line) {
    try (var machine = new Machine(folder.resolve(name), List.of("bash", "-c", line, "bash"))) {
      Path log = machine.root().resolve("up.log");
      Machine.write(log, "");

      machine.start(
          "up",
          "--root",
          ".",
          "--port",
          "" + TestFleet.freePort(),
          "--device-port",
          "" + TestFleet.freePort());

      Machine.eventually().until(() -> Machine.read(log).contains("the dashboard"));
      assertThat(Machine.read(log))
          .contains("For a link to the dashboard")
          .doesNotContain("sign-in#");
    }
  }

  @Test
  void nor_where_device_yaml_writes_the_root_with_a_tilde() {
    var wrapper = List.of("bash", "-c", "HOME=$PWD exec \"$@\" 2> up.log", "bash");
    try (var machine = new Machine(folder.resolve("tilde"), wrapper)) {
      Path log = machine.root().resolve("up.log");
      Machine.write(log, "");
      Machine.write(machine.home().resolve("device.yaml"), "filesystem: {roots: ['~']}");

      machine.start(
          "up", "--port", "" + TestFleet.freePort(), "--device-port", "" + TestFleet.freePort());

      Machine.eventually().until(() -> Machine.read(log).contains("the dashboard"));
      assertThat(Machine.read(log))
          .contains("For a link to the dashboard")
          .doesNotContain("sign-in#");
    }
  }

  @Test
  void pages_allow_only_their_own_scripts_and_no_frame() {
    assertThat(get("/dashboard", "").headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains(
            "default-src 'none'",
            "script-src 'self';",
            "frame-ancestors 'none'",
            "trusted-types 'none'")
        .doesNotContain("unsafe");
  }

  @Test
  void metrics_need_a_token_of_their_own_and_hold_nothing_that_a_caller_sent() {
    String caller = fleet.token("caller");
    String scraper = fleet.token("prometheus", "--route", "metrics");
    fleet.client(caller).call("list_devices", "selector", "secret=word").text();
    fleet.client(caller).post(RawMcp.toolCall(1, "secret_tool").toString());

    assertThat(get("/metrics", scraper).body())
        .contains(
            "fleetbridge_calls_total{tool=\"list_devices\",outcome=\"OK\"} ",
            "fleetbridge_devices{state=\"online\"} ")
        .doesNotContain("secret");
    assertThat(get("/metrics", "").statusCode()).isEqualTo(401);
    assertThat(get("/metrics", caller).statusCode()).isEqualTo(401);
    assertThat(fleet.client(scraper).post("{}").statusCode()).isEqualTo(401);
  }

  @Test
  void joining_over_plain_http_from_afar_is_refused_before_anything_is_sent() {
    assertThat(fleet.machine("far").run("join", "http://gateway.invalid").refusal())
        .contains("is not an https:// URL");
  }

  private static HttpResponse<String> get(String path, String token) {
    return RawMcp.send(
            HttpRequest.newBuilder(URI.create(fleet.url() + path))
                .header("Authorization", "Bearer " + token)
                .build())
        .join();
  }

  private static void assertRefused(HttpResponse<String> response, int status, String why) {
    assertThat(response.body()).contains(why);
    assertThat(response.statusCode()).isEqualTo(status);
  }
}
