package dev.fleetbridge.cli.cluster;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.dashboard.OwnerSession;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.Postgres;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestCluster.Member;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.gateway.cluster.ClusterKeys;
import dev.fleetbridge.gateway.enrollment.Authority;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.tls.Keys;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** All promises are checked on one cluster, since it is slow to start. */
@Tag("heavy")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterIT extends ThreeGateways implements SharedStatePromises, CrossingPromises {
  /** Tests that disturb the cluster come after the others. */
  private static final int LAST = Order.DEFAULT + 1;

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

  private static boolean staysOpen(SSLContext tls, Duration patience) throws IOException {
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
}
