package dev.fleetbridge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.tls.Keys;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What starting and enrolling do with flags, config and invites, right and wrong. */
@Tag("heavy")
class StartUpIT {
  @TempDir Path folder;
  @AutoClose private TestFleet fleet;
  private Machine owner;

  @BeforeEach
  void prepare() {
    fleet = new TestFleet(folder);
    owner = fleet.owner();
  }

  @Test
  void the_first_run_that_works_saves_its_flags_and_later_flags_hold_for_one_run()
      throws IOException {
    try (var busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThat(owner.run("up", "--write", "--port", "" + busy.getLocalPort()).refusal())
          .contains("PORT_IN_USE", ":" + busy.getLocalPort(), "--port");
    }
    assertThat(owner.home().resolve("device.yaml")).doesNotExist();

    RawMcp client = fleet.up().client(fleet.token("claude"));
    String saved = Machine.read(owner.home().resolve("device.yaml"));
    assertThat(fleet.gateway().log()).contains("claude mcp add", owner.root().toString());
    assertThat(client.toolNames())
        .contains("read_file")
        .doesNotContain("write_file", "run_command");
    assertThat(Files.getPosixFilePermissions(owner.home()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    assertThat(owner.run("up").refusal()).contains("ALREADY_RUNNING");

    fleet.gateway().stop();
    fleet.up("--write");
    assertThat(client.toolNames()).contains("write_file");
    assertThat(owner.home().resolve("device.yaml")).hasContent(saved);
  }

  @Test
  void a_bad_config_is_refused_with_every_fault_and_the_near_key() {
    Machine.write(
        owner.home().resolve("device.yaml"),
        "filesystem:\n  writeable_roots: [/srv]\nprofile: lax\n");
    assertThat(owner.run("up").refusal())
        .contains(
            "INVALID_CONFIG", "Did you mean 'writable_roots'?", "one of strict, balanced, full");

    Machine.write(owner.home().resolve("gateway.yaml"), "serve:\n  host: 0.0.0.0\n");
    assertThat(owner.run("up", "--no-local").refusal()).contains("INVALID_CONFIG", "needs TLS");
    assertThat(owner.run("up", "--device-host", "http://gateway:1").refusal())
        .contains("no scheme or port");
  }

  @Test
  void mcp_can_be_served_over_https_with_the_files_route_on_a_port_of_its_own() throws Exception {
    KeyPair keys = Keys.generate();
    var name = new X500Name("CN=localhost");
    var signed =
        new JcaX509v3CertificateBuilder(
                name,
                BigInteger.ONE,
                Date.from(Instant.now().minusSeconds(60)),
                Date.from(Instant.now().plusSeconds(3600)),
                name,
                keys.getPublic())
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()));
    String certificate = Keys.store(signed.getEncoded());
    int filesPort = TestFleet.freePort();
    Machine.write(folder.resolve("chain.pem"), pem("CERTIFICATE", certificate));
    Machine.write(
        owner.home().resolve("gateway.yaml"),
        "serve:\n  tls:\n    certificate: %s\n    private_key: %s\nfiles_route:\n  port: %d\n"
            .formatted(folder.resolve("chain.pem"), folder.resolve("key.pem"), filesPort));
    assertThat(owner.run("up", "--port", "0", "--device-port", "0").refusal())
        .contains("INVALID_CONFIG", "key.pem");
    Machine.write(
        folder.resolve("key.pem"),
        pem("PRIVATE KEY", Keys.store(Keys.generate().getPrivate().getEncoded())));
    assertThat(owner.run("up", "--port", "0", "--device-port", "0").refusal())
        .contains("chain.pem does not start with the certificate of");

    Machine.write(
        folder.resolve("key.pem"), pem("PRIVATE KEY", Keys.store(keys.getPrivate().getEncoded())));
    try (var _ = new ServerSocket(filesPort, 1, InetAddress.getLoopbackAddress())) {
      assertThat(owner.run("up", "--port", "0", "--device-port", "0").refusal())
          .contains("PORT_IN_USE", "files_route.port");
    }
    fleet.up();
    String files = fleet.token("editor", "--route", "files");

    try (var https =
        HttpClient.newBuilder()
            .sslContext(Tls.context(null, Tls.trusting(Keys.certificate(certificate))))
            .build()) {
      assertThat(pingStatus(https, fleet.port(), "/mcp", fleet.token("claude"))).isEqualTo(200);
      assertThat(pingStatus(https, filesPort, "/mcp/files", files)).isEqualTo(200);
      assertThat(pingStatus(https, fleet.port(), "/mcp/files", files)).isEqualTo(404);
      var top = HttpRequest.newBuilder(URI.create("https://localhost:" + filesPort + "/"));
      assertThat(https.send(top.build(), HttpResponse.BodyHandlers.ofString()).body())
          .contains("No token")
          .doesNotContain("read_file");
      assertThat(
              https
                  .send(
                      top.header("Authorization", "Bearer " + files).build(),
                      HttpResponse.BodyHandlers.ofString())
                  .body())
          .contains("\"mcp_path\":\"/mcp/files\"", "read_file")
          .doesNotContain("write_file");
    }
  }

  private static String pem(String kind, String base64) {
    return "-----BEGIN " + kind + "-----\n" + base64 + "\n-----END " + kind + "-----\n";
  }

  private static int pingStatus(HttpClient https, int port, String path, String token)
      throws Exception {
    var client = new RawMcp(URI.create("https://localhost:" + port + path), token);
    return https
        .send(
            client.request(RawMcp.message(1, "ping", Json.object()).toString()),
            HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  @Test
  void the_home_folder_is_never_shared_just_by_starting_there() {
    Machine.Running up =
        owner
            .start(
                Map.of("HOME", owner.root().toString()),
                "up",
                "--write",
                "--port",
                "0",
                "--device-port",
                "0")
            .awaitLog("is up.");

    assertThat(up.log()).contains("No folder is shared", "--root DIR");
    assertThat(
            owner.run("call", "read_file", "path=" + owner.root().resolve("notes.txt")).refusal())
        .doesNotContain("notes of");
  }

  @Test
  void an_invite_is_refused_if_it_is_damaged_expired_or_for_another_gateway() {
    Machine.write(owner.home().resolve("gateway.yaml"), "devices:\n  invite_seconds: 1\n");
    fleet.up("--no-local");
    Machine.Output made = owner.run("invite", "laptop");
    Instant expired = Instant.now().plusSeconds(1);
    Invite invite = Invite.decode(made.data());
    Machine laptop = fleet.machine("laptop");
    assertThat(made.err()).contains("loopback");

    assertThat(laptop.run("join", made.data().substring(0, 50)).refusal())
        .contains("not a whole invite");
    assertThat(
            laptop
                .run(
                    "join",
                    new Invite(invite.host(), invite.port(), "00".repeat(32), invite.secret())
                        .encode())
                .refusal())
        .contains("PIN_MISMATCH", "secret was not sent");
    assertThat(
            laptop
                .run(
                    "join",
                    new Invite(invite.host(), TestFleet.freePort(), invite.caPin(), invite.secret())
                        .encode())
                .refusal())
        .contains("GATEWAY_UNREACHABLE");
    assertThat(owner.run("audit").data()).doesNotContain("enrol");
    Machine.eventually().until(() -> Instant.now().isAfter(expired));
    assertThat(laptop.run("join", made.data()).refusal()).contains("INVITE_INVALID", "expired");
  }
}
