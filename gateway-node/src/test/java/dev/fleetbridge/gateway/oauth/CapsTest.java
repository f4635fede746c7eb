package dev.fleetbridge.gateway.oauth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Devices;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CapsTest {
  private static final List<Set<String>> SELECTORS =
      List.of(
          Set.of("*"),
          Set.of("a"),
          Set.of("a", "c"),
          Set.of("absent"),
          Set.of("env=test"),
          Set.of("env=prod"),
          Set.of("env=none"));

  @Test
  void a_narrowed_grant_allows_exactly_what_both_it_and_the_caps_allow(@TempDir Path folder)
      throws IOException {
    Fleet fleet = fleetOf(folder, Map.of("a", "test", "b", "test", "c", "prod"));
    var random = new Random(1);
    for (int round = 0; round < 500; round++) {
      var caps =
          new Caps(some(random, Scope.values()), selector(random), some(random, Toolset.values()));
      Set<String> devices = selector(random);
      var grant =
          new Grant(
              some(random, Scope.values()),
              devices.contains("*") ? Set.of() : devices,
              some(random, Toolset.values()),
              Grant.Route.COMPUTER);

      Set<List<?>> both = allowed(fleet, grant.scopes(), grant.selector(), grant::includes);
      both.retainAll(allowed(fleet, caps.scopes(), caps.devices(), caps.toolsets()::contains));
      Grant narrowed = caps.narrow(grant, fleet);

      assertThat(allowed(fleet, narrowed.scopes(), narrowed.selector(), narrowed::includes))
          .as("%s under %s", grant, caps)
          .isEqualTo(both);
    }
  }

  private static Fleet fleetOf(Path folder, Map<String, String> environments) throws IOException {
    try (var store = Store.open(new Home(folder))) {
      var devices = new Devices(store);
      environments.forEach(
          (name, env) -> {
            var terms = new Device.Terms(Scope.DEFAULTS, Map.of("env", env));
            devices.enrol(
                devices.invite(name, terms, Instant.EPOCH.plusSeconds(1)), name, Instant.EPOCH);
          });
      return new Directory(store, List.of()).current();
    }
  }

  private static Set<List<?>> allowed(
      Fleet fleet, Set<Scope> scopes, Selector devices, Predicate<Toolset> toolsets) {
    var allowed = new HashSet<List<?>>();
    for (Device device : fleet.devices()) {
      for (Toolset toolset : Toolset.values()) {
        if (devices.matches(device.name(), device.terms().labels()) && toolsets.test(toolset)) {
          scopes.forEach(scope -> allowed.add(List.of(device.name(), toolset, scope)));
        }
      }
    }
    return allowed;
  }

  private static Set<String> selector(Random random) {
    return SELECTORS.get(random.nextInt(SELECTORS.size()));
  }

  private static <T> Set<T> some(Random random, T[] all) {
    return Stream.of(all).filter(_ -> random.nextInt(3) == 0).collect(Collectors.toSet());
  }
}
