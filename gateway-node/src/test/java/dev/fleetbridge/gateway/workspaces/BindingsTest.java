package dev.fleetbridge.gateway.workspaces;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BindingsTest {
  private static final Workspace SHOP =
      Workspace.of("shop", "laptop", List.of("/shop"), Profile.FULL);
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");

  @Test
  void a_binding_serves_its_caller_on_any_gateway_until_it_is_idle_or_ended(@TempDir Path folder)
      throws IOException {
    try (Store store = Store.open(new Home(folder))) {
      var here = new Bindings(store, () -> now);
      var there = new Bindings(store, () -> now);
      String used = Sha256.hex(here.create(Token.BUILT_IN, SHOP));
      String idle = Sha256.hex(here.create(Token.BUILT_IN, SHOP));

      now = now.plus(Bindings.IDLE_LIMIT.minusMillis(1));
      assertThat(there.use(Token.BUILT_IN, used)).contains(SHOP.stateKey());
      assertThat(there.lately(Token.BUILT_IN, used)).contains(SHOP.stateKey());
      assertThat(there.use(Token.OWNER, used)).isEmpty();
      assertThat(there.lately(Token.OWNER, used)).isEmpty();

      now = now.plusMillis(1);
      assertThat(there.use(Token.BUILT_IN, idle)).isEmpty();
      assertThat(here.use(Token.BUILT_IN, used)).isPresent();

      here.end(used);
      assertThat(here.lately(Token.BUILT_IN, used)).isEmpty();
      now = now.plusSeconds(1);
      assertThat(there.lately(Token.BUILT_IN, used)).isEmpty();
      assertThat(there.use(Token.BUILT_IN, used)).isEmpty();
    }
  }
}
