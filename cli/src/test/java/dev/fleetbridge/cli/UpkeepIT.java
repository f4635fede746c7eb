package dev.fleetbridge.cli;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.MockDevice;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.Relay;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.device.uplink.Dial;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.gateway.links.Acceptor;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Health;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.link.Wire;
import dev.fleetbridge.runtime.tls.Keys;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What keeps a device connected with nobody tending it. */
@Tag("heavy")
class UpkeepIT {
  @TempDir Path folder;
  @AutoClose private TestFleet fleet;

  @BeforeEach
  void prepare() {
    fleet = new TestFleet(folder);
  }

  @Test
  void a_device_that_slept_past_its_certificate_and_a_rotation_renews_by_itself() throws Exception {
    Machine.write(
        fleet.owner().home().resolve("gateway.yaml"), "devices:\n  certificate_seconds: 1\n");
    RawMcp client = fleet.up("--no-local").client(fleet.token("claude"));
    Identity asleep = enrol("laptop");
    Identity neverWakes = enrol("lost");
    String newPin = fleet.owner().run("ca", "rotate").data();
    eventually()
        .until(
            () ->
                Keys.certificate(asleep.certificate())
                    .getNotAfter()
                    .toInstant()
                    .isBefore(Instant.now()));

    Machine.Running laptop =
        fleet.machine("laptop").start("device", "run").awaitLog("Connected to");
    eventually().until(() -> identityOf("laptop").trust().pin().equals(newPin));
    assertThat(identityOf("laptop").privateKey()).isEqualTo(asleep.privateKey());
    assertThat(hello(neverWakes).hasWelcome()).isTrue();

    // With no overlap, only a device that is connected gets to learn of the new authority.
    String lastPin = fleet.owner().run("ca", "rotate", "--overlap", "0s").data();
    assertThatThrownBy(() -> hello(neverWakes))
        .isInstanceOf(SSLException.class)
        .hasCauseInstanceOf(CertificateException.class);
    eventually().until(() -> identityOf("laptop").trust().pin().equals(lastPin));
    laptop.stop();
    fleet.machine("laptop").start("device", "run").awaitLog("Connected to");
    assertThat(client.call("read_file", "device", "laptop", "path", "notes.txt").text())
        .contains("notes of laptop");
  }

  @Test
  void a_device_dials_through_a_proxy_and_a_wedged_one_shows_as_degraded() throws Exception {
    RawMcp client = fleet.up("--no-local").client(fleet.token("claude"));
    var tunnels = new AtomicInteger();
    try (var proxy = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
      Acceptor.serve(proxy, "proxy", 8, device -> tunnel(device, tunnels));
      String invite = fleet.invite("laptop");
      String address = "127.0.0.1:" + proxy.getLocalPort();

      assertThat(
              fleet
                  .machine("laptop")
                  .run("join", invite, "--proxy", "http://me:wrong@" + address)
                  .refusal())
          .contains("407")
          .doesNotContain("wrong");
      Path policy = fleet.machine("laptop").home().resolve("device.yaml");
      Machine.write(
          policy, "filesystem: {roots: ['%s']}\n".formatted(fleet.machine("laptop").root()));
      fleet.joinWith(invite, "laptop", "--proxy", "http://me:p%40ss@" + address);
      assertThat(policy).as("the next start needs the proxy too").content().contains(address);

      assertThat(client.call("read_file", "path", "notes.txt").text()).contains("notes of laptop");
      assertThat(tunnels).hasValue(2);
    }

    try (Wire wedged = dial(enrol("wedged")).wire()) {
      wedged.write(
          Frame.newBuilder()
              .setHealth(Health.newBuilder().setTrouble("its workers do not answer"))
              .build());
      eventually()
          .untilAsserted(
              () ->
                  assertThat(client.call("list_devices").text())
                      .contains("wedged  degraded (its workers do not answer)", "laptop  online"));
    }
  }

  private void tunnel(Socket device, AtomicInteger tunnels) {
    try {
      List<String> head =
          new BufferedReader(new InputStreamReader(device.getInputStream(), UTF_8))
              .lines()
              .takeWhile(line -> !line.isEmpty())
              .toList();
      boolean allowed =
          head.getFirst().equals("CONNECT 127.0.0.1:" + fleet.devicePort() + " HTTP/1.1")
              && head.contains(
                  "Proxy-Authorization: Basic "
                      + Base64.getEncoder().encodeToString("me:p@ss".getBytes(UTF_8)));
      device
          .getOutputStream()
          .write(
              (allowed ? "HTTP/1.1 200 OK\r\n\r\n" : "HTTP/1.1 407 Who?\r\n\r\n").getBytes(UTF_8));
      if (allowed) {
        tunnels.incrementAndGet();
        Relay.join(device, new Socket(InetAddress.getLoopbackAddress(), fleet.devicePort()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Identity enrol(String name) throws Exception {
    return MockDevice.enrol(fleet, name);
  }

  private Identity identityOf(String name) throws IOException {
    return Identity.load(new Home(fleet.machine(name).home())).orElseThrow();
  }

  private static Frame hello(Identity device) throws Exception {
    Dial dial = dial(device);
    dial.wire().close();
    return dial.answer();
  }

  private static Dial dial(Identity device) throws Exception {
    return MockDevice.dial(device, Link.PROTOCOL_VERSION);
  }
}
