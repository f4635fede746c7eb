package dev.fleetbridge.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.protocol.Joining;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JoinRequestsTest {
  private static final Joining.Ask ASK = new Joining.Ask("a".repeat(64), "desk", "Linux");

  @TempDir Path folder;
  @AutoClose private Store store;
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private JoinRequests requests;

  @BeforeEach
  void open() throws IOException {
    store = Store.open(new Home(folder));
    requests = new JoinRequests(store, () -> now);
  }

  @Test
  void a_secret_enrols_only_once_confirmed_and_only_the_key_that_the_owner_saw() {
    var devices = new Devices(store);
    String code = requests.file(ASK, "secret", "peer");
    assertThatThrownBy(() -> devices.enrol("secret", ASK.keyPin(), now))
        .hasMessageContaining("This invite");

    requests.confirm(code, "desk", new Device.Terms(Scope.DEFAULTS, Map.of()));

    assertThatThrownBy(() -> devices.enrol("secret", "b".repeat(64), now))
        .hasMessageContaining("This invite");
    assertThat(devices.enrol("secret", ASK.keyPin(), now)).isEqualTo("desk");
    assertThatThrownBy(() -> requests.find(code)).hasMessageContaining("No machine is waiting");
  }

  @Test
  void one_address_has_only_so_many_requests_until_they_expire() {
    for (int i = 0; i < JoinRequests.MAX_WAITING_PER_PEER; i++) {
      requests.file(ASK, "secret" + i, "busy");
    }
    assertThatThrownBy(() -> requests.file(ASK, "more", "busy"))
        .hasMessageContaining("Too many machines");
    String code = requests.file(ASK, "other", "quiet");

    now = now.plus(JoinRequests.LIFETIME);

    assertThatThrownBy(() -> requests.find(code)).hasMessageContaining("No machine is waiting");
    assertThat(requests.file(ASK, "more", "busy")).matches("[A-Z]{4}-[A-Z]{4}");
  }
}
