package dev.fleetbridge.gateway.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.gateway.memory.embedded.EmbeddedMemory;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.tools.memory.MemoryImport;
import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredExportTest {
  /** cli/src/test/stored/make had an earlier build write the sample. */
  @Test
  void an_export_of_version_1_imports(@TempDir Path home) throws IOException {
    try (Store store = Store.open(new Home(home));
        InputStream sample = getClass().getResourceAsStream("export-1.jsonl")) {
      var memory = new EmbeddedMemory(store, InstantSource.system());

      new Portable(memory, "shop")
          .take(
              new MemoryImport(".", null, new String(sample.readAllBytes(), UTF_8)), Instant.now());

      assertThat(memory.search("shop", "crate", 5))
          .extracting(MemoryItem::content)
          .containsExactly("Apples are counted by the crate.");
    }
  }
}
