package dev.fleetbridge.gateway.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoncesTest {
  @TempDir Path folder;
  @AutoClose private Store store;
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private final Signature signature = new Signature(now, "nonce-one", "", "");
  private Nonces nonces;

  @BeforeEach
  void open() throws IOException {
    store = Store.open(new Home(folder));
    nonces = new Nonces(store, () -> now);
  }

  @Test
  void of_many_who_race_with_one_nonce_one_wins_and_another_key_may_use_it_too() {
    assertThat(
            IntStream.range(0, 16)
                .parallel()
                .filter(i -> nonces.spend("key", signature, i % 2 == 0)))
        .hasSize(1);
    assertThat(nonces.spend("other key", signature, false)).isTrue();
  }

  @Test
  void a_nonce_outlasts_a_restart_and_its_window_and_is_then_forgotten() throws IOException {
    nonces.spend("key", signature, false);
    store.close();
    open();

    now = now.plus(Nonces.KEPT);
    assertThat(nonces.spend("key", signature, false)).isFalse();
    now = now.plusSeconds(1);
    assertThat(nonces.spend("key", signature, false)).isTrue();
  }

  @Test
  void only_the_nonce_of_a_read_goes_unflushed() {
    Function<Handle, Integer> level =
        database -> database.createQuery("PRAGMA synchronous").mapTo(int.class).one();

    assertThat(store.jot(level)).isEqualTo(1);
    assertThat(store.read(level)).isEqualTo(2);
    assertThat(new ToolRequest("read_file", null, ToolRequest.Format.JSON).mayChange()).isFalse();
    assertThat(new ToolRequest("write_file", null, ToolRequest.Format.JSON).mayChange()).isTrue();
    assertThat(new ToolRequest("hosted_tool", null, ToolRequest.Format.JSON).mayChange()).isTrue();
  }
}
