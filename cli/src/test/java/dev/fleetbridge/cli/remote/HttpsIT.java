package dev.fleetbridge.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.Node;
import dev.fleetbridge.cli.fixtures.TestFleet;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The documented recipe for a gateway that ends TLS itself, with a certificate for one name. */
@Tag("heavy")
class HttpsIT {
  @TempDir Path folder;
  @AutoClose private TestFleet fleet;

  @Test
  void a_machine_joins_by_url_and_a_client_signs_in_and_calls_it() throws Exception {
    run(
        "openssl",
        "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout key.pem -out chain.pem");
    run(
        System.getProperty("java.home") + "/bin/keytool",
        "-importcert -noprompt -file chain.pem -keystore trust.p12 -storepass changeit");
    fleet = new TestFleet(folder);
    String url = "https://localhost:" + fleet.port();
    Machine.write(
        fleet.owner().home().resolve("gateway.yaml"),
        "serve:\n  public_url: %s\n  tls: {certificate: %s, private_key: %s}\n"
            .formatted(url, folder.resolve("chain.pem"), folder.resolve("key.pem")));
    fleet.up("--no-local");
    assertThat(fleet.owner().run("dashboard").data()).startsWith(url + "/dashboard/sign-in#");

    Machine laptop = fleet.machine("laptop");
    assertThat(laptop.run("join", url).refusal()).contains("Java trusts its certificate");
    String trust =
        "-Djavax.net.ssl.trustStore="
            + folder.resolve("trust.p12")
            + " -Djavax.net.ssl.trustStorePassword=changeit";
    Machine.Running joining =
        laptop
            .start(Map.of("FLEETBRIDGE_JAVA_OPTS", trust), "join", url, "--root", ".", "--write")
            .awaitLog("Waiting for the owner");
    String code =
        Pattern.compile("code {2,}(\\S+)")
            .matcher(joining.log())
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    assertThat(script(url, "confirm-join.js", code, "laptop")).isEqualTo("secure cookie");
    joining.awaitLog("Connected to");

    assertThat(script(url, "oauth-story.js", "v2")).isEqualTo("cut off");
  }

  private void run(String program, String words) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Stream.concat(Stream.of(program), Stream.of(words.split(" ", -1))).toList())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  private String script(String url, String... arguments)
      throws IOException, GeneralSecurityException {
    Path chain = folder.resolve("chain.pem");
    var variables = new HashMap<>(fleet.owner().environment());
    variables.putAll(
        Map.of(
            "LAUNCHER",
            Machine.LAUNCHER.toString(),
            "GATEWAY",
            url,
            "NODE_EXTRA_CA_CERTS",
            chain.toString()));
    try (InputStream in = Files.newInputStream(chain)) {
      byte[] key =
          CertificateFactory.getInstance("X.509")
              .generateCertificate(in)
              .getPublicKey()
              .getEncoded();
      variables.put(
          "TRUSTED_KEY",
          Base64.getEncoder().encodeToString(MessageDigest.getInstance("SHA-256").digest(key)));
    }
    return Node.run(folder, variables, arguments).data();
  }
}
