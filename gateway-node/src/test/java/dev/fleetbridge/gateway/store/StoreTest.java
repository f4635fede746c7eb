package dev.fleetbridge.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.link.Offer;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
  void a_query_that_is_kept_prepared_works_again_after_it_has_failed() {
    String query = "SELECT COUNT(*) FROM invites";
    assertThat(store.number(query)).isZero();

    store.read(database -> database.execute("ALTER TABLE invites RENAME TO away"));
    assertThatThrownBy(() -> store.number(query)).hasMessageContaining("STORE_UNAVAILABLE");
    store.read(database -> database.execute("ALTER TABLE away RENAME TO invites"));
    devices.invite("laptop", TERMS, NOW);

    assertThat(store.number(query)).isOne();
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
    String secret = new Tokens(store).create("claude", Grant.DEFAULT, NOW, _ -> Secrets.token());
    var directory = new Directory(store, List.of());
    assertThat(directory.current().tokenWithSecret(secret)).isPresent();

    try (var other = Store.open(new Home(folder.resolve("a home? #1")))) {
      new Tokens(other).revoke("claude");
    }

    await().until(() -> directory.current().tokenWithSecret(secret).isEmpty());
  }

  @Test
  void a_directory_that_reads_only_changes_ends_up_like_one_that_reads_everything() {
    List<Device> hosted = List.of(Device.local(Offer.getDefaultInstance()));
    var following = new Directory(store, hosted);
    List<Runnable> changes =
        List.of(
            () -> devices.enrol(devices.invite("a", TERMS, NOW.plusSeconds(1)), "key a", NOW),
            () -> devices.enrol(devices.invite("b", TERMS, NOW.plusSeconds(1)), "key b", NOW),
            () -> new Labels(store).change("a", Map.of("os", "linux"), Set.of("env")),
            () -> new Labels(store).change(Device.LOCAL, Map.of("os", "linux"), Set.of()),
            () -> devices.recordSeen(Map.of("key a", NOW, "key b", NOW)),
            () ->
                devices.recordOffer(
                    following.current().device("b").orElseThrow(),
                    Offer.newBuilder().setHostname("b").build()),
            () -> devices.revoke("a", NOW),
            () -> new Gateways(store).register(new Gateways.Entry("gw", "gw:1", "gw:2", null)),
            () -> new Gateways(store).host("gw", Offer.getDefaultInstance(), NOW),
            () -> new Gateways(store).remove("gw", NOW));

    for (Runnable change : changes) {
      change.run();
      assertThat(following.confirmed().devices())
          .isEqualTo(new Directory(store, hosted).current().devices());
    }
  }

  @Test
  void a_store_that_hangs_is_reported_and_not_waited_for() {
    var directory = new Directory(store, List.of());

    store.read(
        _ -> {
          // This holds the only connection.
          await()
              .untilAsserted(
                  () ->
                      assertThatThrownBy(directory::current)
                          .hasMessageContainingAll("STORE_UNAVAILABLE", "not answering"));
          return true;
        });

    await().ignoreExceptions().until(() -> directory.current().devices().isEmpty());
  }

  @Test
  void a_snapshot_covers_every_table_that_holds_the_fleet() {
    List<String> tables =
        store.read(
            database ->
                database
                    .createQuery("SELECT name FROM sqlite_master WHERE type = 'table'")
                    .mapTo(String.class)
                    .list());

    assertThat(tables)
        .filteredOn(table -> !List.of("revision", "pulse", "flyway_schema_history").contains(table))
        .containsExactlyInAnyOrderElementsOf(Snapshot.TABLES);
  }

  @Test
  void one_gateway_wins_a_stopped_pulse_and_the_cluster_before_it_can_beat_no_more() {
    var gateways = new Gateways(store);
    gateways.register(new Gateways.Entry("gw", "gw:1", "gw:2", null));
    Gateways.Pulse moving = gateways.pulse();
    assertThat(gateways.beat("gw", moving.generation(), NOW)).isTrue();
    assertThat(gateways.found(moving)).isFalse();

    Gateways.Pulse stopped = gateways.pulse();
    assertThat(List.of(gateways.found(stopped), gateways.found(stopped)))
        .containsExactly(true, false);
    assertThat(gateways.beat("gw", stopped.generation(), NOW)).isFalse();
  }

  @Test
  void a_gateway_s_name_and_address_are_its_own_until_it_is_removed() {
    var gateways = new Gateways(store);
    gateways.register(new Gateways.Entry("gw", "here:1", "here:2", null));
    var moved = new Gateways.Entry("gw", "there:1", "there:2", null);

    assertThatThrownBy(() -> gateways.register(moved)).hasMessageContaining("cluster remove gw");
    assertThatThrownBy(() -> devices.invite("gw", TERMS, NOW))
        .hasMessageContaining("ALREADY_EXISTS");
    gateways.remove("gw", NOW);
    assertThatThrownBy(() -> gateways.register(moved))
        .hasMessageContainingAll("removed the gateway", "cluster prepare");
    gateways.makeRoomFor(moved);
    gateways.register(moved);

    assertThat(gateways.all()).containsExactly(moved);
  }

  @ParameterizedTest
  @CsvSource({
    "postgresql://fleet@db.example:5432/fleet, //db.example:5432/fleet?sslmode=verify-full",
    "postgres://fleet@db/fleet?sslrootcert=/ca.pem, //db/fleet?sslrootcert=/ca.pem&sslmode=verify-full",
    "postgresql://fleet@db/fleet?sslmode=disable, //db/fleet?sslmode=disable",
    "postgresql://fleet@[::1]:5432/fleet, //[::1]:5432/fleet"
  })
  void off_loopback_a_database_must_prove_itself_unless_the_url_says_otherwise(
      String url, String jdbc) {
    assertThat(PostgresUrl.parse(url).jdbc()).isEqualTo("jdbc:postgresql:" + jdbc);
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
