package dev.fleetbridge.gateway.oauth.documents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.fleetbridge.gateway.oauth.Client;
import dev.fleetbridge.gateway.oauth.RedirectRule;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.tls.Keys;
import dev.fleetbridge.runtime.tls.Tls;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every request goes to this test's own HTTPS server on loopback. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClientDocumentsTest {
  private static final InetAddress OURS = InetAddress.ofLiteral("127.0.0.1");
  private static final RedirectRule REDIRECTS = new RedirectRule(List.of("localhost"), List.of());

  private final AtomicInteger requests = new AtomicInteger();
  private HttpsServer server;
  private SSLContext tls;
  private volatile HttpHandler answer;
  private Instant now = Instant.EPOCH;
  private ClientDocuments documents;
  private String id;

  @BeforeAll
  void serve() throws Exception {
    KeyPair keys = Keys.generate();
    var name = new X500Principal("CN=documents");
    X509Certificate certificate =
        new JcaX509CertificateConverter()
            .getCertificate(
                new JcaX509v3CertificateBuilder(
                        name,
                        BigInteger.ONE,
                        Date.from(Instant.EPOCH),
                        Date.from(Instant.now().plusSeconds(3600)),
                        name,
                        keys.getPublic())
                    .addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(GeneralName.dNSName, "localhost")))
                    .build(
                        new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
    tls =
        Tls.context(
            Tls.presenting(keys.getPrivate(), List.of(certificate)), Tls.trusting(certificate));
    server = HttpsServer.create(new InetSocketAddress(OURS, 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          answer.handle(exchange);
        });
    server.start();
    id = "https://localhost:" + server.getAddress().getPort() + "/client.json";
  }

  @AfterAll
  void stop() {
    server.stop(0);
  }

  @BeforeEach
  void reset() {
    requests.set(0);
    documents = within(Duration.ofSeconds(60));
    publish(document(), "no-store");
  }

  private ClientDocuments within(Duration limit) {
    return new ClientDocuments(new GuardedFetch(OURS::equals, tls, limit), REDIRECTS, () -> now);
  }

  private ObjectNode document() {
    return Json.object()
        .put("client_id", id)
        .put("client_name", "Editor")
        .putPOJO("redirect_uris", List.of("http://localhost/callback", "https://example.test/"));
  }

  private void publish(ObjectNode document, String cacheControl) {
    answer =
        exchange -> {
          exchange.getResponseHeaders().add("Cache-Control", cacheControl);
          send(exchange, 200, Json.bytes(document));
        };
  }

  private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private void assertRefused(String why) {
    assertThatThrownBy(() -> documents.find(id)).hasMessageContaining(why);
  }

  @Test
  void a_document_gives_a_client_with_the_redirects_that_are_allowed() {
    assertThat(documents.find(id))
        .isEqualTo(
            new Client(
                id,
                "Editor",
                Client.Kind.DOCUMENT,
                List.of("http://localhost/callback"),
                now,
                null));
  }

  @Test
  void it_is_kept_for_as_long_as_its_server_says() {
    documents.find(id);
    publish(document(), "public, max-age=60");
    documents.find(id);
    publish(document().put("client_name", "Renamed"), "no-store");

    now = now.plusSeconds(59);
    assertThat(documents.find(id).name()).isEqualTo("Editor");
    now = now.plusSeconds(1);
    assertThat(documents.find(id).name()).isEqualTo("Renamed");
    assertThat(requests).hasValue(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "127.0.0.1", "[::ffff:127.0.0.1]"})
  void a_gateway_does_not_dial_its_own_machine(String host) {
    assertThatThrownBy(
            () ->
                ClientDocuments.onTheInternet(REDIRECTS, () -> now)
                    .find(id.replace("localhost", host)))
        .hasMessageContaining("has no public address");
    assertThat(requests).hasValue(0);
  }

  @Test
  void the_certificate_must_be_for_the_host() {
    assertThatThrownBy(() -> documents.find(id.replace("localhost", "127.0.0.1")))
        .hasMessageContainingAll("cannot be fetched", "subject alternative name");
    assertThat(requests).hasValue(0);
  }

  @Test
  void an_id_is_an_https_url_with_a_plain_path() {
    for (String odd :
        List.of(
            id.replace("https", "http"),
            id.replace("client.json", ""),
            id.replace("client", "%2e%2e/client"),
            id + "#part",
            id.replace("//", "//user@"))) {
      assertThatThrownBy(() -> documents.find(odd)).hasMessageContaining("with a plain path");
    }
    assertThat(requests).hasValue(0);
  }

  @Test
  void a_redirect_is_not_followed() {
    answer =
        exchange -> {
          exchange.getResponseHeaders().add("Location", id + "?again");
          send(exchange, 302, new byte[1]);
        };

    assertRefused("answered 302");
    assertThat(requests).hasValue(1);
  }

  @Test
  void a_document_has_a_size_limit() {
    int room = GuardedFetch.MAX_BYTES - Json.bytes(document().put("pad", "")).length;
    publish(document().put("pad", "x".repeat(room)), "");
    assertThat(documents.find(id).name()).isEqualTo("Editor");

    publish(document().put("pad", "x".repeat(room + 1)), "");
    assertRefused("larger than");
  }

  @Test
  void a_body_that_never_ends_is_given_up() {
    answer =
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().flush();
        };
    documents = within(Duration.ofMillis(150));

    assertRefused("did not arrive within");
  }

  @Test
  void a_document_must_be_json_about_itself() {
    publish(document().put("client_id", id + "x"), "");
    assertRefused("not its own URL");
    publish(document().without("client_name"), "");
    assertRefused("no client_name");
    answer = exchange -> send(exchange, 200, "<html>".getBytes(UTF_8));
    assertRefused("is not JSON");
  }

  @Test
  void a_client_that_prefers_signed_assertions_must_also_allow_none() {
    ObjectNode signing = document().put("token_endpoint_auth_method", "private_key_jwt");
    publish(signing, "");
    assertRefused("token_endpoint_auth_method none");

    signing.putPOJO("token_endpoint_auth_methods_supported", List.of("private_key_jwt", "none"));
    assertThat(documents.find(id).id()).isEqualTo(id);
  }
}
