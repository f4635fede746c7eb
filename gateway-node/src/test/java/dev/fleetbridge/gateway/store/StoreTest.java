package dev.fleetbridge.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
  private static final Device.Terms TERMS =
      new Device.Terms(Set.of(Scope.READ), Map.of("env", "test"));

  @TempDir Path folder;
  @AutoClose private Store store;
  private Devices devices;

  @BeforeEach
  void open() throws IOException {
    store = Store.open(new Home(folder.resolve("a home? #1")));
    devices = new Devices(store);
  }

  @Test
  void of_many_who_race_for_one_invite_exactly_one_enrols() {
    String secret = devices.invite("laptop", TERMS, NOW.plusSeconds(1));

    List<String> outcomes =
        IntStream.range(0, 16)
            .parallel()
            .mapToObj(
                i -> {
                  try {
                    return devices.enrol(secret, "key" + i, NOW);
                  } catch (Refusal spent) {
                    return spent.problem().message();
                  }
                })
            .toList();

    assertThat(outcomes)
        .containsOnlyOnce("laptop")
        .filteredOn(outcome -> outcome.contains("used already"))
        .hasSize(15);
    assertThat(new Directory(store, List.of()).current().devices())
        .singleElement()
        .extracting(Device::terms)
        .isEqualTo(TERMS);
  }

  @Test
  void an_invite_works_until_it_expires() {
    String secret = devices.invite("laptop", TERMS, NOW);

    assertThatThrownBy(() -> devices.enrol(secret, "key", NOW))
        .hasMessageContainingAll("INVITE_INVALID", "expired");
    assertThat(devices.enrol(secret, "key", NOW.minusMillis(1))).isEqualTo("laptop");
  }

  @Test
  void a_name_can_be_enrolled_again_only_after_a_revoke_and_the_old_key_stays_out() {
    devices.enrol(devices.invite("laptop", TERMS, NOW.plusSeconds(1)), "old key", NOW);
    assertThatThrownBy(() -> devices.invite("laptop", TERMS, NOW))
        .hasMessageContaining("enrolled already");

    devices.revoke("laptop", NOW);
    devices.enrol(devices.invite("laptop", TERMS, NOW.plusSeconds(1)), "new key", NOW);

    Fleet fleet = new Directory(store, List.of()).current();
    assertThat(fleet.deviceWithKey("old key")).isEmpty();
    assertThat(fleet.deviceWithKey("new key")).isPresent();
  }

  @Test
  void a_revocation_by_another_process_bites_even_if_nothing_polls() throws IOException {
    String secret = new Tokens(store).create("claude", Grant.DEFAULT, NOW);
    var directory = new Directory(store, List.of());
    assertThat(directory.current().tokenWithSecret(secret)).isPresent();

    try (var other = Store.open(new Home(folder.resolve("a home? #1")))) {
      new Tokens(other).revoke("claude");
    }

    await().until(() -> directory.current().tokenWithSecret(secret).isEmpty());
  }

  @Test
  void a_database_from_a_newer_version_is_refused_untouched() {
    assertThat(
            store.<Integer>read(
                database ->
                    database.execute(
                        "UPDATE flyway_schema_history SET version = '999' WHERE version = ?",
                        "" + Store.SCHEMA_VERSION)))
        .isOne();

    assertThatThrownBy(() -> Store.open(new Home(folder.resolve("a home? #1"))))
        .hasMessageContainingAll("VERSION_MISMATCH", "Upgrade");
  }
}
