package dev.fleetbridge.cli.cluster;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.dashboard.OwnerSession;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.OAuthApp;
import dev.fleetbridge.cli.fixtures.Postgres;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.SignedCall;
import dev.fleetbridge.cli.fixtures.TestCluster;
import dev.fleetbridge.cli.fixtures.TestCluster.Member;
import dev.fleetbridge.cli.workspaces.Chat;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.gateway.cluster.ClusterKeys;
import dev.fleetbridge.gateway.enrollment.Authority;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.tls.Keys;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Three gateways. The laptop is on the first, and its clients are on the others. */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterIT {
  /** Tests that disturb the cluster come after the others. */
  private static final int LAST = Order.DEFAULT + 1;

  @AutoClose private TestCluster cluster;
  private String token;
  private RawMcp second;
  private RawMcp third;
  private Path root;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    cluster = new TestCluster(folder);
    cluster.up();
    cluster.join("laptop", cluster.gateway(1), "--write", "--commands", "--no-sandbox");
    token = cluster.token("claude");
    second = cluster.gateway(2).client(token);
    third = cluster.gateway(3).client(token);
    root = cluster.machine("laptop").root();
  }

  @Test
  void every_gateway_lists_and_reaches_every_device_and_hosts_one_under_its_own_name() {
    for (Member gateway : cluster.gateways()) {
      RawMcp client = gateway.client(token);
      assertThat(client.call("list_devices").text())
          .startsWith("4 devices, 4 online")
          .doesNotContain("local ");
      for (String device : List.of("laptop", "gw1", "gw2", "gw3")) {
        assertThat(client.call("read_file", "device", device, "path", "notes.txt").text())
            .contains("notes of " + device);
      }
    }
    assertThat(cluster.gateway(3).machine.run("devices").data()).containsPattern("laptop +online");
    assertThat(cluster.gateway(2).machine.run("cluster", "list").data().lines())
        .hasSize(3)
        .allMatch(line -> line.contains("running"));
  }

  @Test
  void a_sign_in_may_take_each_step_on_another_gateway_and_a_revoke_holds_on_all() {
    var first = OAuthApp.register(cluster.gateway(1).url(), "roaming");
    var next = new OAuthApp(cluster.gateway(2).url(), first.id());
    var last = new OAuthApp(cluster.gateway(3).url(), first.id());
    String code =
        first.code(
            OwnerSession.open(first.url(), cluster.gateway(1).machine),
            "scope=computer:read&device=laptop&toolset=files");

    JsonNode tokens = OAuthApp.json(next.redeem(code), 200);
    assertThat(last.client(tokens).call("read_file", "path", "notes.txt").text())
        .contains("notes of laptop");
    RawMcp refreshed = first.client(OAuthApp.json(last.refresh(tokens), 200));
    assertThat(refreshed.toolNames()).contains("read_file");

    cluster.gateway(2).machine.run("oauth", "revoke", "--all").data();
    Machine.eventually().until(() -> refreshed.post("{}").statusCode() == 401);
  }

  @Test
  void a_signed_call_that_one_gateway_took_is_a_replay_on_another() {
    String key =
        cluster.gateway(2).machine.run("token", "create", "script", "--route", "rest").data();
    SignedCall call = SignedCall.of(key, "read_file", "device", "laptop", "path", "notes.txt");

    assertThat(call.sendTo(cluster.gateway(2).url()).body()).contains("notes of laptop");

    Machine.eventually()
        .until(() -> call.sendTo(cluster.gateway(3).url()).body().contains("nonce was used"));
  }

  @Test
  void a_binding_its_notes_and_its_memory_work_on_every_gateway() {
    cluster
        .gateway(2)
        .machine
        .run("workspace", "add", "desk", root.toString(), "--device", "laptop")
        .data();
    var here = Chat.in("desk", second);
    var there = new Chat(third, here.binding());
    here.call("task_plan", "goal", "tidy up", "steps", List.of("sort")).text();
    Machine.eventually()
        .untilAsserted(() -> assertThat(there.call("resume").text()).contains("tidy up"));
    assertThat(there.call("memory_search", "query", "stapler").text()).startsWith("0 items");

    here.call("memory_import", "memories", List.of(Map.of("content", "the stapler jams"))).text();

    assertThat(there.call("memory_search", "query", "stapler").text()).contains("the stapler jams");
    here.call("workspace_clear").text();
    Machine.eventually()
        .untilAsserted(() -> assertThat(there.call("resume").refusal()).contains("has ended"));
  }

  @Test
  void the_dashboard_of_any_gateway_shows_where_each_link_and_shard_is() {
    var owner = OwnerSession.open(cluster.gateway(2).url(), cluster.gateway(3).machine);

    Machine.eventually()
        .untilAsserted(
            () -> {
              JsonNode picture = Json.MAPPER.readTree(owner.post("fleet", "{}").body());
              assertThat(picture.path("gateways").findValuesAsText("state"))
                  .containsExactly("up", "up", "up");
              assertThat(picture.path("devices"))
                  .anySatisfy(
                      device -> {
                        assertThat(
                                List.of(
                                    device.path("name").asText(), device.path("gateway").asText()))
                            .containsExactly("laptop", "gw1");
                        assertThat(
                                picture.path("gateways").findValues(device.path("shard").asText()))
                            .hasSize(1);
                      });
            });
  }

  @Test
  void twenty_megabytes_of_writes_and_twenty_of_replies_cross_between_gateways_intact()
      throws IOException {
    var random = new Random(1);
    byte[] picture = new byte[5_000_000];
    random.nextBytes(picture);
    System.arraycopy(HexFormat.of().parseHex("89504e470d0a1a0a"), 0, picture, 0, 8);
    Files.write(root.resolve("large.png"), picture);
    String encoded = Base64.getEncoder().encodeToString(picture);
    String text = (encoded + encoded + encoded).substring(0, Limits.MESSAGE_BYTES - 1024);

    var largest = second.callLater("write_file", "device", "laptop", "path", "x", "content", text);
    var writes = new HashMap<String, CompletableFuture<RawMcp.Answer>>();
    for (String name : List.of("a", "b", "c")) {
      writes.put(
          name,
          third.callLater("write_file", "device", "laptop", "path", name, "content", encoded));
    }
    var reads =
        Stream.generate(
                () -> second.callLater("read_file", "device", "laptop", "path", "large.png"))
            .limit(4)
            .toList();

    // The largest message reaches the device, whose own limit on one write is lower.
    assertThat(largest.join().refusal()).contains("The content is " + text.length() + " bytes");
    for (String name : writes.keySet()) {
      writes.get(name).join().text();
      assertThat(Sha256.hex(Machine.read(root.resolve(name)))).isEqualTo(Sha256.hex(encoded));
    }
    for (var read : reads) {
      assertThat(Sha256.hex(read.join().result().findPath("data").asText()))
          .isEqualTo(Sha256.hex(encoded));
    }
  }

  @Test
  void progress_reaches_a_modern_client_and_its_hanging_up_cancels_the_call() throws Exception {
    ObjectNode call = RawMcp.modern(waitingCommand("modern"));
    call.withObject("/params/_meta").put("progressToken", "p");
    HttpRequest request =
        second.request(
            call.toString(),
            "MCP-Protocol-Version",
            Revisions.MODERN,
            "Mcp-Method",
            "tools/call",
            "Mcp-Name",
            "run_command");

    try (Stream<String> events =
        RawMcp.HTTP.send(request, HttpResponse.BodyHandlers.ofLines()).body()) {
      assertThat(events.anyMatch(line -> line.contains("notifications/progress"))).isTrue();
      assertThat(processOf("modern").isAlive()).isTrue();
    }

    eventually().until(() -> !isRunning("modern"));
  }

  @Test
  void a_legacy_cancel_that_lands_on_another_gateway_ends_only_its_own_session_s_call() {
    var mine =
        RawMcp.send(second.request(waitingCommand("mine").toString(), "Mcp-Session-Id", "mine"));
    var theirs =
        RawMcp.send(
            second.request(waitingCommand("theirs").toString(), "Mcp-Session-Id", "theirs"));
    processOf("mine");
    processOf("theirs");

    third.post(
        RpcRequest.notification("notifications/cancelled", Json.object().put("requestId", 7))
            .toString(),
        "Mcp-Session-Id",
        "mine");

    assertThat(mine.join().body()).doesNotContain("result");
    eventually().until(() -> !isRunning("mine"));
    Machine.write(root.resolve("theirs.go"), "");
    assertThat(theirs.join().body()).contains("finished");
  }

  @Test
  void the_result_of_a_call_made_on_one_gateway_can_be_fetched_on_another() {
    second.call("write_file", "device", "laptop", "path", "fetched.txt", "content", "x").text();
    String id =
        eventually()
            .until(
                () ->
                    Pattern.compile("(laptop_\\p{XDigit}{16}).*fetched.txt")
                        .matcher(
                            cluster
                                .gateway(2)
                                .machine
                                .run("audit", "--json")
                                .data()
                                .replace("},{", "\n")),
                Matcher::find)
            .group(1);

    assertThat(third.call("get_call_result", "call_id", id).text()).contains("fetched.txt");
  }

  @Test
  void one_approval_raced_on_two_gateways_is_spent_once() {
    Function<RawMcp, CompletableFuture<RawMcp.Answer>> risky =
        client ->
            client.callLater(
                "write_file",
                "device",
                "laptop",
                "path",
                ".bashrc",
                "content",
                "one\n",
                "mode",
                "append");
    Matcher id =
        Pattern.compile("fleetbridge approve (\\w+)").matcher(risky.apply(second).join().refusal());
    assertThat(id.find()).isTrue();
    cluster.gateway(1).machine.run("approve", id.group(1)).data();

    var racing =
        IntStream.range(0, 16).mapToObj(i -> risky.apply(i % 2 == 0 ? second : third)).toList();

    assertThat(
            racing.stream()
                .map(race -> race.join().anyText())
                .filter(text -> !text.startsWith("APPROVAL_REQUIRED")))
        .hasSize(1);
    assertThat(root.resolve(".bashrc")).hasContent("one");
  }

  @Test
  void a_revoked_token_or_device_is_refused_on_every_gateway_a_second_later() {
    String doomed = cluster.token("doomed");
    Machine.Running spare = cluster.join("spare", cluster.gateway(2));
    Function<Member, RawMcp.Answer> readSpare =
        gateway -> gateway.client(token).call("read_file", "device", "spare", "path", "notes.txt");
    cluster
        .gateways()
        .forEach(gateway -> eventually().until(() -> !readSpare.apply(gateway).isError()));

    cluster.gateway(1).machine.run("token", "revoke", "doomed").data();
    aSecondLater(
        gateway -> assertThat(gateway.client(doomed).post("{}").statusCode()).isEqualTo(401));
    cluster.gateway(3).machine.run("revoke", "spare").data();
    aSecondLater(
        gateway -> assertThat(readSpare.apply(gateway).refusal()).startsWith("DEVICE_REVOKED"));

    assertThat(spare.awaitExit().refusal()).contains("DEVICE_REVOKED");
  }

  @Test
  void the_cluster_port_takes_a_gateway_s_certificate_and_not_a_device_s() throws Exception {
    ClusterKeys keys = ClusterKeys.load(new Home(cluster.gateway(1).machine.home()));
    var gateways =
        new Authority(Keys.privateKey(keys.privateKey()), Keys.certificate(keys.certificate()));
    Identity device = Identity.load(new Home(cluster.machine("laptop").home())).orElseThrow();
    SSLContext asDevice =
        Tls.context(
            new KeyManager[] {
              new Presenting(
                  Keys.privateKey(device.privateKey()), Keys.certificate(device.certificate()))
            },
            Tls.trusting(gateways.certificate()));

    assertThat(staysOpen(gateways.peerTls(), Duration.ofSeconds(2))).isTrue();
    assertThat(staysOpen(asDevice, Machine.PATIENCE)).isFalse();
  }

  @Test
  @Order(LAST)
  void with_the_database_down_calls_are_refused_clearly_and_then_resume_unaided()
      throws IOException {
    String read =
        RawMcp.toolCall(1, "read_file", "device", "laptop", "path", "notes.txt").toString();
    String write =
        RawMcp.toolCall(1, "write_file", "device", "laptop", "path", "unwritten", "content", "")
            .toString();

    cluster.database().stop();
    assertThat(second.post(write).body()).contains("STORE_UNAVAILABLE", "PostgreSQL");
    aSecondLater(
        gateway -> {
          assertThat(gateway.client(token).post(read).body()).contains("STORE_UNAVAILABLE");
          assertThat(Load.health(gateway)).isEqualTo(503);
        });
    cluster.database().start();

    for (Member gateway : cluster.gateways()) {
      eventually().until(() -> gateway.client(token).post(read).body().contains("notes of laptop"));
      assertThat(gateway.running().log()).doesNotContain(Postgres.PASSWORD);
    }
    assertThat(root.resolve("unwritten")).doesNotExist();
    assertThat(second.post(write).body()).contains("Created");
  }

  @Test
  @Order(LAST + 1)
  void a_rolling_restart_under_load_fails_no_call() {
    var slow = RawMcp.send(second.request(waitingCommand("slow").toString()));
    processOf("slow");
    var load = new Load(cluster, token, List.of("laptop"), Load.Clients.BEHIND_A_BALANCER);

    try (load) {
      load.awaitEveryPath(cluster.gateways());
      for (Member gateway : cluster.gateways()) {
        gateway.running().process().destroy();
        if (gateway.name.equals("gw2")) {
          // By now the call has lost its first link, and its own gateway has closed its port.
          eventually().until(() -> Load.health(gateway) == 0);
          Machine.write(root.resolve("slow.go"), "");
        }
        gateway.running().awaitExit();
        gateway.start().awaitLog("is up.");
        load.awaitEveryPath(cluster.gateways());
      }
    }

    assertThat(slow.join().body()).containsAnyOf("finished", "still running");
    assertThat(load.failures()).isEmpty();
    load.check();
  }

  /** The promise is a time, so the time has to pass. */
  private void aSecondLater(Consumer<Member> check) {
    await().pollDelay(Duration.ofSeconds(1)).until(() -> true);
    cluster.gateways().forEach(check);
  }

  private boolean staysOpen(SSLContext tls, Duration patience) throws IOException {
    try (var plain = new Socket(InetAddress.getLoopbackAddress(), cluster.gateway(1).clusterPort)) {
      try {
        SSLSocket secured = Tls.over(tls, plain, true);
        secured.startHandshake();
        plain.setSoTimeout((int) patience.toMillis());
        return secured.getInputStream().read() >= 0;
      } catch (SocketTimeoutException listening) {
        return true;
      } catch (IOException turnedAway) {
        return false;
      }
    }
  }

  private static ObjectNode waitingCommand(String name) {
    return RawMcp.toolCall(
        7,
        "run_command",
        "device",
        "laptop",
        "timeout_seconds",
        300,
        "command",
        "echo $$ > %1$s.pid; until [ -e %1$s.go ]; do sleep 0.1; done; echo finished"
            .formatted(name));
  }

  private ProcessHandle processOf(String name) {
    Path file = root.resolve(name + ".pid");
    eventually().until(() -> Files.exists(file) && Machine.read(file).endsWith("\n"));
    return ProcessHandle.of(Long.parseLong(Machine.read(file).strip())).orElseThrow();
  }

  private boolean isRunning(String name) {
    return ProcessHandle.of(Long.parseLong(Machine.read(root.resolve(name + ".pid")).strip()))
        .isPresent();
  }
}
