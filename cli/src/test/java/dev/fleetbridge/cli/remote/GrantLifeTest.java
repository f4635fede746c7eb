package dev.fleetbridge.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.oauth.Client;
import dev.fleetbridge.gateway.oauth.Clients;
import dev.fleetbridge.gateway.oauth.Codes;
import dev.fleetbridge.gateway.oauth.Consent;
import dev.fleetbridge.gateway.oauth.GrantCallers;
import dev.fleetbridge.gateway.oauth.Grants;
import dev.fleetbridge.gateway.oauth.Issuer;
import dev.fleetbridge.gateway.oauth.OAuthConfig;
import dev.fleetbridge.gateway.oauth.TokenMint;
import dev.fleetbridge.gateway.oauth.TokenMint.Pair;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients, codes and tokens in a real store, under a clock that the test moves. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GrantLifeTest {
  private static final String ORIGIN = "https://fleet.example.test";
  private static final String REDIRECT = "http://localhost/callback";
  private static final OAuthConfig CONFIG = Shapes.read(OAuthConfig.class, Json.object());
  private static final TokenMint.Lifetimes LIFE = CONFIG.lifetimes();

  @AutoClose private Store store;
  @AutoClose private AuditLog audit;
  private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private Clients clients;
  private TokenMint mint;
  private Codes codes;
  private Client client;

  Store open(Home home) throws IOException {
    return Store.open(home);
  }

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    store = open(new Home(folder));
    audit = Shapes.read(GatewayConfig.class, Json.object()).openAudit(new Home(folder));
    clients = new Clients(store);
    mint = mintAt(ORIGIN);
    codes = new Codes(store, mint, () -> now);
  }

  @BeforeEach
  void beginANewDay() {
    now = now.plus(Duration.ofDays(2));
    client = register("Some Editor!");
  }

  private TokenMint mintAt(String origin) {
    return new TokenMint(store, audit, origin + "/mcp", LIFE, () -> now);
  }

  private Client register(String name) {
    ObjectNode metadata = Json.object().put("client_name", name);
    metadata.putArray("redirect_uris").add(REDIRECT);
    Client made =
        Client.described(
            Clients.newId(), Client.Kind.REGISTERED, metadata, CONFIG.redirects(), now);
    clients.register(made, null);
    return made;
  }

  private String consent() {
    return codes.issue(
        client, new Consent(client.id(), REDIRECT, "challenge", Grant.DEFAULT, mint.resource()));
  }

  private Pair redeem(String code) {
    return codes.redeem(code, client.id(), REDIRECT, "challenge");
  }

  private Pair refresh(Pair pair) {
    return mint.refresh(pair.refresh(), client.id());
  }

  private boolean works(Pair pair) {
    return worksAt(ORIGIN, pair);
  }

  private boolean worksAt(String origin, Pair pair) {
    return new GrantCallers(true, new Issuer(origin, List.of()), CONFIG.caps(), () -> now)
        .withSecret(pair.access(), new Directory(store, List.of()).current())
        .isPresent();
  }

  @Test
  void a_code_is_bound_to_its_request_and_a_second_use_ends_its_grant() {
    String code = consent();
    List<Runnable> mismatches =
        List.of(
            () -> codes.redeem(code, "other", REDIRECT, "challenge"),
            () -> codes.redeem(code, client.id(), REDIRECT + "2", "challenge"),
            () -> codes.redeem(code, client.id(), REDIRECT, "other"));
    mismatches.forEach(wrong -> assertThatThrownBy(wrong::run).hasMessageContaining("not the one"));

    Pair pair = redeem(code);
    assertThat(works(pair)).isTrue();
    assertThat(pair.caller().name()).matches("oauth:some-editor-[0-9a-f]{8}");

    assertThatThrownBy(() -> redeem(code)).hasMessageContaining("used already");
    assertThat(works(pair)).isFalse();
  }

  @Test
  void a_code_an_access_token_and_an_unused_grant_each_expire() {
    String late = consent();
    Pair pair = redeem(consent());

    now = now.plus(LIFE.access()).minusMillis(1);
    assertThatThrownBy(() -> redeem(late)).hasMessageContaining("expired");
    assertThat(works(pair)).isTrue();
    now = now.plusMillis(1);
    assertThat(works(pair)).isFalse();

    Pair next = refresh(pair);
    assertThat(works(next)).isTrue();
    now = now.plus(LIFE.refresh());
    assertThatThrownBy(() -> refresh(next)).hasMessageContaining("expired");
  }

  @Test
  void processes_that_refresh_at_once_all_get_the_same_pair() {
    Pair first = redeem(consent());

    List<Pair> next =
        IntStream.range(0, 8).parallel().mapToObj(_ -> refresh(first)).distinct().toList();

    assertThat(next).hasSize(1).doesNotContain(first).allMatch(this::works);
    Pair newest = refresh(next.getFirst());
    now = now.plus(LIFE.grace()).minusMillis(1);
    assertThat(refresh(first)).isEqualTo(newest);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void a_refresh_token_that_is_used_again_after_the_grace_ends_the_grant(int rotations) {
    Pair first = redeem(consent());
    Pair newest = first;
    for (int i = 0; i < rotations; i++) {
      newest = refresh(newest);
      now = now.plus(LIFE.grace());
    }
    assertThat(works(newest)).isTrue();

    assertThatThrownBy(() -> refresh(first)).hasMessageContainingAll("replaced already", "revoked");
    assertThat(works(newest)).isFalse();
  }

  @Test
  void a_client_that_refreshes_in_a_loop_is_slowed_and_keeps_its_grant() {
    Pair last = Stream.iterate(redeem(consent()), this::refresh).skip(31).findFirst().orElseThrow();

    assertThatThrownBy(() -> refresh(last)).hasMessageContaining("too often");
    now = now.plus(LIFE.grace());
    assertThat(works(refresh(last))).isTrue();
  }

  @Test
  void tokens_are_of_no_use_to_another_client_or_at_another_address() {
    Pair pair = redeem(consent());
    String elsewhere = "https://moved.example.test";

    assertThatThrownBy(() -> mint.refresh(pair.refresh(), "other")).hasMessageContaining("unknown");
    assertThatThrownBy(() -> mintAt(elsewhere).refresh(pair.refresh(), client.id()))
        .hasMessageContaining("unknown");
    mint.revoke(pair.refresh(), "other");

    assertThat(worksAt(elsewhere, pair)).isFalse();
    assertThat(works(pair)).isTrue();
  }

  @Test
  void each_way_to_revoke_ends_the_grant() {
    var grants = new Grants(store);
    List<Consumer<Pair>> ways =
        List.of(
            pair -> mint.revoke(pair.access(), client.id()),
            pair -> mint.revoke(pair.refresh(), client.id()),
            pair -> grants.revoke(pair.caller().name()),
            _ -> grants.revokeAll(),
            _ -> clients.revoke(client.id()));
    for (Consumer<Pair> way : ways) {
      Pair pair = redeem(consent());
      assertThat(grants.all(now)).extracting(Grants.Entry::id).contains(pair.caller().id());

      way.accept(pair);

      assertThat(works(pair)).isFalse();
      assertThatThrownBy(() -> refresh(pair)).hasMessageContaining("revoked");
    }
  }

  @Test
  void a_client_with_a_document_is_stored_once_the_owner_consents() {
    client =
        new Client(
            "https://example.test/client.json",
            "Editor",
            Client.Kind.DOCUMENT,
            List.of(REDIRECT),
            now,
            null);
    assertThatThrownBy(() -> clients.authenticate(client.id(), null))
        .hasMessageContaining("unknown");

    consent();
    Pair pair = redeem(consent());

    clients.authenticate(client.id(), null);
    assertThat(works(refresh(pair))).isTrue();
  }

  @Test
  void registration_has_a_rate_and_only_clients_that_were_never_approved_lapse() {
    consent();
    List<Client> strangers = IntStream.range(0, 60).mapToObj(i -> register("nul\0" + i)).toList();
    assertThatThrownBy(() -> register("one more")).hasMessageContaining("Too many");

    now = now.plus(Duration.ofDays(1)).plusMillis(1);
    register("a day later");

    assertThat(clients.all())
        .extracting(Client::id)
        .contains(client.id())
        .doesNotContain(strangers.getFirst().id());
    assertThat(clients.find("nul\0")).isEmpty();
  }

  @Test
  void the_store_holds_no_code_or_token() {
    String code = consent();
    Pair first = redeem(code);
    Pair second = refresh(first);

    String rows =
        store.read(
            database ->
                Stream.of("codes", "grants", "tokens")
                    .map(
                        table ->
                            database.createQuery("SELECT * FROM oauth_" + table).mapToMap().list())
                    .toList()
                    .toString());

    assertThat(rows)
        .contains(first.caller().id())
        .doesNotContain(code, first.access(), first.refresh(), second.access(), second.refresh());
  }
}
