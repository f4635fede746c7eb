package dev.fleetbridge.gateway.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IssuerTest {
  private static Issuer issuer(ObjectNode serve) {
    return Issuer.of(Shapes.read(GatewayConfig.Serve.class, serve), 8791);
  }

  private static Issuer at(String publicUrl) {
    return issuer(Json.object().put("public_url", publicUrl));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://fleet.example.test",
        "https://Fleet.Example.test:443/",
        " https://fleet.example.test/mcp/ "
      })
  void a_public_url_has_one_spelling(String typed) {
    assertThat(at(typed).url()).isEqualTo("https://fleet.example.test");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"http://fleet.example.test", "fleet.example.test", "https://example.test/fleet"})
  void a_public_url_is_an_https_origin(String typed) {
    assertThatThrownBy(() -> at(typed)).hasMessageContainingAll("INVALID_CONFIG", "public_url");
  }

  @ParameterizedTest
  @CsvSource({
    "https://fleet.example.test/mcp, true",
    "HTTPS://FLEET.EXAMPLE.TEST:443/mcp/, true",
    "https://fleet.example.test/mcp?toolsets=all, true",
    "https://fleet.example.test, true",
    "https://fleet.example.test/mcp/files, false",
    "https://fleet.example.test/mcpx, false",
    "https://fleet.example.test:8443/mcp, false",
    "https://other.example.test/mcp, false",
    "urn:fleet, false"
  })
  void a_resource_must_name_this_gateway(String resource, boolean owned) {
    assertThat(at("https://fleet.example.test").owns(URI.create(resource))).isEqualTo(owned);
  }

  @Test
  void the_host_header_chooses_only_among_loopback_names() {
    Issuer local = issuer(Json.object());

    assertThat(local.originFor("localhost:8791")).isEqualTo("http://localhost:8791");
    assertThat(local.originFor("other.example.test:8791")).isEqualTo("http://127.0.0.1:8791");
    assertThat(at("https://fleet.example.test").originFor("127.0.0.1:8791"))
        .isEqualTo("https://fleet.example.test");
  }
}
