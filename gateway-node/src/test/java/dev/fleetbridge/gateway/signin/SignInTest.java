package dev.fleetbridge.gateway.signin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.gateway.enrollment.FleetKey;
import dev.fleetbridge.gateway.store.Snapshot;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignInTest {
  private static final String WORDS = "caf\u00e9 by the harbour";

  /** The ASCII digits 1234567890, twice: the key of RFC 6238's examples. */
  private static final Totp APP = new Totp("GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ");

  @TempDir Path folder;
  @AutoClose private Store store;
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private Passphrase passphrase;

  @BeforeEach
  void open() throws IOException {
    store = Store.open(new Home(folder));
    passphrase = new Passphrase(store, new FleetKey("ab".repeat(32)), () -> now, 10);
    passphrase.set(WORDS, APP, APP.codeAt(now));
    now = now.plusSeconds(300);
  }

  @Test
  void both_factors_are_needed_and_a_code_works_once_and_only_near_its_time() {
    assertThat(APP.codeAt(Instant.ofEpochSecond(59))).isEqualTo("287082");
    assertThat(APP.codeAt(Instant.ofEpochSecond(1111111109))).isEqualTo("081804");
    assertWrong("another passphrase", APP.codeAt(now));
    assertWrong(WORDS, APP.codeAt(now.minusSeconds(60)));
    assertWrong(WORDS, "");

    passphrase.check("cafe\u0301 by the harbour", " " + APP.codeAt(now.minusSeconds(30)));

    assertWrong(WORDS, APP.codeAt(now.minusSeconds(30)));
    assertThat(Snapshot.of(store).toString()).doesNotContain("harbour", APP.secret());
    assertThatThrownBy(() -> passphrase.set("too short", APP, APP.codeAt(now)))
        .hasMessageContaining("too short");
  }

  @Test
  void the_lock_doubles_with_each_further_failure_up_to_an_hour_and_ends_with_a_success() {
    for (int i = 1; i < Passphrase.FREE_TRIES; i++) {
      assertWrong(WORDS, "");
    }
    for (int minutes : new int[] {1, 2, 4, 8, 16, 32, 60, 60}) {
      assertWrong(WORDS, "");
      assertThatThrownBy(() -> passphrase.check(WORDS, APP.codeAt(now)))
          .hasMessageContaining("locked for " + minutes + " min");
      now = now.plus(Duration.ofMinutes(minutes));
    }

    passphrase.check(WORDS, APP.codeAt(now));

    assertWrong(WORDS, "");
    assertWrong(WORDS, "");
  }

  @Test
  void a_link_works_until_it_expires() {
    var links = new SignInLinks(store, () -> now);
    String first = URI.create(links.create("http://localhost")).getFragment();
    String second = URI.create(links.create("http://localhost")).getFragment();

    now = now.plus(SignInLinks.LIFETIME).minusMillis(1);
    links.spend(first);
    now = now.plusMillis(1);

    assertThatThrownBy(() -> links.spend(second)).hasMessageContaining("has expired");
  }

  private void assertWrong(String words, String code) {
    assertThatThrownBy(() -> passphrase.check(words, code)).hasMessageContaining("is wrong");
  }
}
