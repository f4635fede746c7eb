package dev.fleetbridge.cli.cluster;

import static dev.fleetbridge.cli.cluster.ThreeGateways.aSecondLater;
import static dev.fleetbridge.cli.cluster.ThreeGateways.cluster;
import static dev.fleetbridge.cli.cluster.ThreeGateways.root;
import static dev.fleetbridge.cli.cluster.ThreeGateways.second;
import static dev.fleetbridge.cli.cluster.ThreeGateways.third;
import static dev.fleetbridge.cli.cluster.ThreeGateways.token;
import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.dashboard.OwnerSession;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.OAuthApp;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.SignedCall;
import dev.fleetbridge.cli.fixtures.TestCluster.Member;
import dev.fleetbridge.cli.workspaces.Chat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What one gateway grants, spends or revokes holds on the others. */
interface SharedStatePromises {
  @Test
  default void a_sign_in_may_take_each_step_on_another_gateway_and_a_revoke_holds_on_all() {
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
  default void a_signed_call_that_one_gateway_took_is_a_replay_on_another() {
    String key =
        cluster.gateway(2).machine.run("token", "create", "script", "--route", "rest").data();
    SignedCall call = SignedCall.of(key, "read_file", "device", "laptop", "path", "notes.txt");

    assertThat(call.sendTo(cluster.gateway(2).url()).body()).contains("notes of laptop");

    Machine.eventually()
        .until(() -> call.sendTo(cluster.gateway(3).url()).body().contains("nonce was used"));
  }

  @Test
  default void a_binding_its_notes_and_its_memory_work_on_every_gateway() {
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
  default void one_approval_raced_on_two_gateways_is_spent_once() {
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
  default void a_revoked_token_or_device_is_refused_on_every_gateway_a_second_later() {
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
}
