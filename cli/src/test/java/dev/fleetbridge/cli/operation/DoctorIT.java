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
      assertThat(owner.run("doctor").exitCode()).isZero();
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
      owner.run("config", "set", "mcpServers.gone.command", "no-such-program").data();
      try (var _ = new ServerSocket(fleet.port(), 1, InetAddress.getLoopbackAddress())) {
        assertThat(checks(owner, "failed"))
            .containsExactlyInAnyOrder(
                "ports", "keys", "clock", "certificates", "roots", "upstreams");
        assertThat(owner.run("doctor").exitCode()).isOne();
      }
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
