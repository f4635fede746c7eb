package dev.fleetbridge.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.nodes.DeviceWiring;
import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.device.browser.link.Pairing;
import dev.fleetbridge.device.files.trash.Trash;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.cluster.ClusterKeys;
import dev.fleetbridge.gateway.enrollment.Authorities;
import dev.fleetbridge.gateway.memory.embedded.EmbeddedMemory;
import dev.fleetbridge.gateway.routes.DirectCalls;
import dev.fleetbridge.gateway.setup.Backups;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.store.Snapshot;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import dev.fleetbridge.runtime.audit.AuditQuery;
import dev.fleetbridge.runtime.audit.AuditSearch;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredSecrets;
import dev.fleetbridge.runtime.tls.Keys;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens what an earlier build stored. src/test/stored/make wrote the sample, and says what it
 * holds.
 */
class StoredFormatsTest {
  private static final Path SAMPLE = Path.of("src/test/stored/0.1.0.zip");
  private static final String SHOP = "/srv/shop";

  @TempDir static Path folder;

  @BeforeAll
  static void unpack() throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(SAMPLE);
        Stream<Path> files = Files.find(zip.getPath("/"), 9, (_, found) -> found.isRegularFile())) {
      for (Path file : files.toList()) {
        Path copy = folder.resolve(file.toString().substring(1));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
  }

  @Test
  void the_database_and_its_key_open() throws Exception {
    assertHoldsTheFleet(home("gateway"));
  }

  @Test
  void the_backup_restores() throws Exception {
    new Backups(home("restored")).restore(folder.resolve("backup.json.gz"), false, null);

    assertHoldsTheFleet(home("restored"));
  }

  @Test
  void the_docs_name_the_schema_that_a_database_is_brought_to() throws IOException {
    try (Store store = Store.open(home("gateway"))) {
      assertThat(Path.of("../docs/architecture.md"))
          .content()
          .contains("SQLite, schema " + Snapshot.of(store).schema() + ".");
    }
  }

  @Test
  void the_key_files_open() throws Exception {
    assertThat(
            Keys.certificate(ClusterKeys.load(home("cluster")).certificate()).getBasicConstraints())
        .isNotNegative();
    assertThat(new StoredSecrets(home("device")).all())
        .isEqualTo(Map.of("SHOP_KEY", "sample value"));
    assertThat(Pairing.savedIn(home("device")).orElseThrow().code()).matches("\\d+-[0-9a-f]{32}");
  }

  @Test
  void the_gateways_config_opens() {
    GatewayConfig config = ConfigFiles.load(home("gateway").gatewayConfig(), GatewayConfig.class);

    assertThat(config.serve().port()).isEqualTo(8791);
  }

  @Test
  void both_audit_logs_can_be_searched() throws IOException {
    AuditQuery edits =
        Shapes.read(AuditQuery.class, Json.object().put("tool", "edit_block").put("outcome", "OK"));
    for (String node : List.of("gateway", "device")) {
      var search = new AuditSearch(home(node).audit(), node, Duration.ofMinutes(1));

      assertThat(search.find(edits, null, 10).records())
          .singleElement()
          .extracting(found -> found.path("caller").asText())
          .isEqualTo("built-in");
    }
  }

  @Test
  void a_device_opens_its_config_journal_and_trash() throws IOException {
    Home home = home("device");
    Path shop = folder.resolve("shop").toRealPath();
    assertThat(Trash.rootsKnownTo(home)).containsExactly(SHOP);
    // The root has moved, and these name it in full.
    try (Stream<Path> changes = Files.list(home.folder().resolve("journal"))) {
      for (Path file : Stream.concat(changes, Stream.of(home.deviceConfig())).toList()) {
        Files.writeString(
            file, Files.readString(file, ISO_8859_1).replace(SHOP, shop.toString()), ISO_8859_1);
      }
    }

    try (DeviceNode device =
        DeviceWiring.start(
            "till", ConfigFiles.load(home.deviceConfig(), DevicePolicy.class), home)) {
      var calls = new DirectCalls(device, Token.BUILT_IN.id());
      String edit = firstId(call(calls, "list_changes", Map.of()));
      assertThat(call(calls, "list_changes", Map.of("diff_of", edit)))
          .contains("-apples 3", "+apples 12");
      call(
          calls,
          "restore_deleted",
          Map.of("trash_id", firstId(call(calls, "list_deleted", Map.of()))));
    }
    assertThat(shop.resolve("old.txt")).hasContent("last year's prices");
  }

  private static void assertHoldsTheFleet(Home home) throws Exception {
    try (Store store = Store.open(home)) {
      var directory = new Directory(store, List.of());
      Fleet fleet = directory.current();
      Identity till = Identity.load(home("device")).orElseThrow();
      var memory = new EmbeddedMemory(store, InstantSource.system());

      assertThat(
              fleet
                  .tokenWithSecret(Files.readString(folder.resolve("token")).strip())
                  .map(Token::name))
          .contains("assistant");
      assertThat(
              fleet
                  .deviceWithKey(Keys.pin(Keys.certificate(till.certificate()).getPublicKey()))
                  .orElseThrow()
                  .name())
          .isEqualTo("till");
      assertThat(Authorities.open(home, store, directory, InstantSource.system()).current().pin())
          .isEqualTo(till.trust().pin());
      assertThat(fleet.workspace("shop")).isPresent();
      assertThat(memory.search("path:till:" + SHOP, "crate", 5))
          .extracting(MemoryItem::content)
          .containsExactly("Apples are counted by the crate.");
    }
  }

  private static Home home(String name) {
    return new Home(folder.resolve(name));
  }

  private static String call(DirectCalls calls, String tool, Map<String, String> arguments) {
    Reply reply = calls.send(calls.prepare(tool, arguments)).join();
    assertThat(reply.hasFailure()).as(reply.getFailure().toString()).isFalse();
    return reply.getBody().toStringUtf8();
  }

  private static String firstId(String listing) {
    return Pattern.compile("till_\\w+")
        .matcher(listing)
        .results()
        .findFirst()
        .orElseThrow()
        .group();
  }
}
