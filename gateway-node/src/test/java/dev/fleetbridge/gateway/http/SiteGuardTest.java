package dev.fleetbridge.gateway.http;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteGuardTest {
  @ParameterizedTest
  @CsvSource({
    "Fleet.example, fleet.example, other.example",
    "fleet.example:8443, fleet.example, fleet.example.org",
    "fd00::1:2, fd00::1:2, fd00::1",
    "[fd00::1]:8443, fd00::1, fd00::1:8443"
  })
  void an_allowed_host_admits_that_host_however_it_is_written_and_no_other(
      String written, String same, String other) {
    var serve = Json.object();
    serve.putArray("allowed_hosts").add(written);
    var guard = new SiteGuard(Shapes.read(GatewayConfig.Serve.class, serve), 8791);

    assertThatNoException().isThrownBy(() -> guard.check(same, ""));
    assertThatThrownBy(() -> guard.check(other, ""))
        .hasMessageContaining("does not answer to the host");
  }
}
