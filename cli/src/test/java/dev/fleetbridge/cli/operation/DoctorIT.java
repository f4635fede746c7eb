package dev.fleetbridge.cli.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class DoctorIT {
  @TempDir Path folder;

  @Test
  void a_gateway_is_told_what_keeps_it_from_starting() throws IOException {
    try (var fleet = new TestFleet(folder)) {
      Machine owner = fleet.owner();
      fleet.up("--commands");
      assertThat(checks(owner, "ok"))
          .contains(
              "jdk",
              "config",
              "ports",
              "keys",
              "clock",
              "certificates",
              "roots",
              "sandbox",
              "upstreams",
              "link");
      assertThat(owner.run("doctor").data()).doesNotContain("warning");
      fleet.gateway().stop();

      Files.setPosixFilePermissions(
          owner.home().resolve("keys/fleet.json"), PosixFilePermissions.fromString("rw-r--r--"));
      Files.setLastModifiedTime(
          owner.home().resolve("gateway.db"),
          FileTime.from(Instant.now().plus(Duration.ofHours(1))));
      owner.run("config", "set", "filesystem.roots", folder.resolve("unmounted").toString()).data();
      owner
          .run(
              "config",
              "set",
              "serve.tls",
              "{\"certificate\": \"none.pem\", \"private_key\": \"none.pem\"}")
          .data();
      owner.run("config", "set", "filesystem.writable_roots", owner.root().toString()).data();
      owner.run("config", "set", "commands.shell", "no-such-shell").data();
      owner.run("config", "set", "mcpServers.gone.command", "no-such-program").data();
      try (var _ = new ServerSocket(fleet.port(), 1, InetAddress.getLoopbackAddress())) {
        assertThat(checks(owner, "failed"))
            .containsExactlyInAnyOrder(
                "ports", "keys", "clock", "certificates", "roots", "sandbox", "upstreams");
      }

      Machine.write(owner.home().resolve("device.yaml"), "profil: full");
      Machine.Output broken =
          owner
              .start(
                  Map.of(
                      "FLEETBRIDGE_JAVA_OPTS",
                      "--limit-modules java.sql,java.naming,java.management,java.net.http,jdk.unsupported"),
                  "doctor")
              .awaitExit();
      assertThat(broken.exitCode()).isOne();
      assertThat(broken.out())
          .containsPattern("failed +jdk .* lacks")
          .containsPattern("failed +config");
    }
  }

  @Test
  void the_files_port_and_the_cluster_port_are_each_tried() throws IOException {
    try (var owner = new Machine(folder)) {
      int files = TestFleet.freePort();
      int cluster = TestFleet.freePort();
      Machine.write(
          owner.home().resolve("gateway.yaml"),
          """
      local: false
      serve: {port: 0}
      devices: {port: 0}
      files_route: {port: %d}
      cluster: {name: one, port: %d, database: 'postgresql://fleet@127.0.0.1:%d/fleet'}
      """
              .formatted(files, cluster, TestFleet.freePort()));

      try (var _ = new ServerSocket(files, 1, InetAddress.getLoopbackAddress())) {
        assertThat(owner.run("doctor").out())
            .containsPattern("failed +ports +Cannot listen on 127.0.0.1:" + files)
            .contains("another with files_route.port", "cluster.port " + cluster + " is free");
      }
      try (var _ = new ServerSocket(cluster, 1, InetAddress.getLoopbackAddress())) {
        assertThat(owner.run("doctor").out())
            .containsPattern("failed +ports +Cannot listen on 127.0.0.1:" + cluster)
            .contains("another with cluster.port", "files_route.port " + files + " is free");
      }
    }
  }

  @Test
  void a_running_gateway_is_told_of_an_address_that_leads_nowhere_and_of_its_flags() {
    try (var fleet = new TestFleet(folder)) {
      Machine.write(
          fleet.owner().home().resolve("gateway.yaml"),
          "devices: {host: 127.0.0.2, bind: 127.0.0.1}");
      fleet.up("--no-local");

      assertThat(fleet.owner().run("doctor").data())
          .containsPattern("warning +ports +Devices dial 127.0.0.2")
          .containsPattern("warning +config .* --no-local");
    }
  }

  @Test
  void a_device_is_told_whether_its_gateway_would_take_it_and_keeps_its_link_meanwhile() {
    try (var fleet = new TestFleet(folder).up("--no-local")) {
      Machine laptop = fleet.machine("laptop");
      Machine.Running device = fleet.join("laptop");
      assertThat(checks(laptop, "ok")).contains("link", "clock", "certificates");
      assertThat(device.log()).doesNotContain("Disconnected");

      fleet.owner().run("revoke", "laptop").data();
      assertThat(laptop.run("doctor").out())
          .contains("has revoked this device", "ask for a new invite");
      fleet.gateway().stop();
      assertThat(laptop.run("doctor").out()).contains("Cannot reach the gateway");
    }
  }

  /** The checks with that status. Each that is not ok must name a remedy. */
  private static List<String> checks(Machine machine, String status) {
    JsonNode findings =
        Json.parse(machine.run("doctor", "--json").out().getBytes(UTF_8)).get("checks");
    assertThat(findings)
        .allMatch(
            finding ->
                finding.get("status").asText().equals("ok")
                    == finding.path("remedy").asText("").isEmpty());
    return findings
        .valueStream()
        .filter(finding -> finding.get("status").asText().equals(status))
        .map(finding -> finding.get("check").asText())
        .toList();
  }
}
