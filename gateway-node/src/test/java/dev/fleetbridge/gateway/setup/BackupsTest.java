package dev.fleetbridge.gateway.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.gateway.enrollment.Authorities;
import dev.fleetbridge.gateway.enrollment.FleetKey;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Devices;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.store.Tokens;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackupsTest {
  @TempDir Path folder;
  @AutoClose private Store running;
  private Home home;
  private Home spare;
  private Path backup;
  private String token;
  private String invite;
  private String pin;

  @BeforeEach
  void backUpARunningGateway() throws Exception {
    home = new Home(folder.resolve("home"));
    spare = new Home(folder.resolve("spare"));
    backup = folder.resolve("backup");
    running = Store.open(home);
    Files.writeString(home.gatewayConfig(), "# mine\nprofile: strict\n");
    pin = authorityOf(home, running);
    token =
        new Tokens(running).create("claude", Grant.DEFAULT, Instant.now(), _ -> Secrets.token());
    var devices = new Devices(running);
    var terms = new Device.Terms(Set.of(Scope.READ), Map.of("env", "test"));
    devices.enrol(
        devices.invite("laptop", terms, Instant.now().plusSeconds(600)), "key", Instant.now());
    invite = devices.invite("late", terms, Instant.now().plusSeconds(600));
    new Backups(home).save(backup);
  }

  @Test
  void a_restored_gateway_has_its_tokens_devices_authority_and_config_but_no_old_invite()
      throws Exception {
    new Backups(spare).restore(backup, false, null);

    try (Store store = Store.open(spare)) {
      Fleet fleet = new Directory(store, List.of()).current();
      assertThat(fleet.tokenWithSecret(token)).isPresent();
      assertThat(fleet.deviceWithKey("key").orElseThrow().terms().labels())
          .containsEntry("env", "test");
      assertThat(authorityOf(spare, store)).isEqualTo(pin);
      assertThatThrownBy(() -> new Devices(store).enrol(invite, "other key", Instant.now()))
          .hasMessageContaining("INVITE_INVALID");
    }
    assertThat(spare.gatewayConfig()).hasSameBinaryContentAs(home.gatewayConfig());
    for (Path secret : List.of(backup, spare.database(), FleetKey.fileOf(spare))) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void a_backup_is_not_written_where_tools_could_read_it() throws IOException {
    Path root = Files.createDirectory(folder.resolve("root"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), root);
    Files.writeString(home.deviceConfig(), "filesystem: {roots: ['" + root + "']}\n");

    assertThatThrownBy(() -> new Backups(home).save(link.resolve("backup")))
        .hasMessageContainingAll("PATH_DENIED", "outside every root");
    new Backups(home).save(folder.resolve("root-sibling"));
    assertThat(folder.resolve("root-sibling")).isNotEmptyFile();
  }

  @Test
  void nothing_is_replaced_unasked_and_what_is_replaced_is_kept_even_if_damaged()
      throws IOException {
    Files.createDirectories(spare.folder());
    Files.writeString(spare.database(), "damaged");

    assertThatThrownBy(() -> new Backups(home).save(backup)).hasMessageContaining("exists already");
    assertThatThrownBy(() -> new Backups(spare).restore(backup, false, null))
        .hasMessageContainingAll("gateway.db", "--replace");
    Path kept = new Backups(spare).restore(backup, true, null).replaced();

    assertThat(kept.resolve("gateway.db")).hasContent("damaged");
    try (Store store = Store.open(spare)) {
      assertThat(new Directory(store, List.of()).current().tokenWithSecret(token)).isPresent();
    }
  }

  @Test
  void a_backup_that_is_cut_short_or_has_a_flipped_bit_changes_nothing() throws IOException {
    byte[] whole = Files.readAllBytes(backup);
    byte[] flipped = whole.clone();
    flipped[whole.length / 2] ^= 1;

    for (byte[] damaged : List.of(Arrays.copyOf(whole, whole.length - 1), flipped, new byte[0])) {
      Files.write(backup, damaged);
      assertThatThrownBy(() -> new Backups(spare).restore(backup, true, null))
          .hasMessageContaining("is damaged");
    }
    assertThat(spare.folder()).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "'\"fleetbridge_backup\":1', '\"fleetbridge_backup\":2', A newer Fleetbridge",
    "'\"schema\":', '\"schema\":999', A newer Fleetbridge",
    "keys/fleet.json, keys/../../fleet.json, is damaged"
  })
  void a_backup_that_this_version_cannot_trust_is_refused(String from, String to, String reason)
      throws IOException {
    String json;
    try (var in = new GZIPInputStream(Files.newInputStream(backup))) {
      json = new String(in.readAllBytes(), UTF_8);
    }
    try (var out = new GZIPOutputStream(Files.newOutputStream(backup))) {
      out.write(json.replace(from, to).getBytes(UTF_8));
    }

    assertThatThrownBy(() -> new Backups(spare).restore(backup, true, null))
        .hasMessageContaining(reason);
    assertThat(spare.hasGateway()).isFalse();
  }

  private static String authorityOf(Home home, Store store) throws Exception {
    return Authorities.open(home, store, new Directory(store, List.of()), InstantSource.system())
        .current()
        .pin();
  }
}
