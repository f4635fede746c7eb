package dev.fleetbridge.device.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.inventory.Inventory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A device that only searches, over one root. */
final class SearchRig implements AutoCloseable {
  final Path root;
  final TestDevice device;
  SearchWorkers workers;
  private Inventory inventory;

  /** The settings are the inside of device.yaml's search section. */
  SearchRig(Path root, Path home, String settings) throws IOException {
    this.root = Files.createDirectories(root).toRealPath();
    String yaml = "filesystem: {roots: ['%s']}\nsearch: {%s}".formatted(this.root, settings);
    device =
        TestDevice.start(
            home,
            yaml,
            (guardian, started) -> {
              Roots roots = Roots.open(started);
              inventory = Inventory.start(guardian, started, roots);
              workers = SearchWorkers.start(guardian, started, roots, inventory);
              return List.of(workers);
            });
  }

  Path write(String relative, String text) throws IOException {
    return write(relative, text.getBytes(UTF_8));
  }

  Path write(String relative, byte[] bytes) throws IOException {
    Path file = root.resolve(relative);
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes);
  }

  TestDevice.Pending code(String pattern, Object... more) {
    return call("search_code", pattern, more);
  }

  TestDevice.Pending names(String pattern, Object... more) {
    return call("search_files", pattern, more);
  }

  JsonNode page(JsonNode search, int offset, int length) {
    String id = search.get("search_id").asText();
    return device
        .call("get_more_search_results", "search_id", id, "offset", offset, "length", length)
        .json();
  }

  /** Every result of a search, each as {@code path} or {@code path:line:text}. */
  List<String> all(TestDevice.Pending search) {
    JsonNode page = search.json();
    var rows = new ArrayList<>(rows(page));
    while (page.get("has_more").asBoolean()) {
      page = page(page, rows.size(), 5000);
      rows.addAll(rows(page));
    }
    assertThat(page.get("status").asText()).isEqualTo("completed");
    return rows;
  }

  /** Waits until a search for absent text reads at most this many files, where an index can be. */
  void awaitIndex(int mostFilesRead) throws DiskException {
    if (inventory.view(root).trust().coversContent()) {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(
              () ->
                  code("zq#absent#from#every#file#jx").json().get("files_read").asInt()
                      <= mostFilesRead);
    }
  }

  boolean isSummarised(Path file) throws DiskException {
    return inventory.view(file.getParent()).select(true, true).files().stream()
        .anyMatch(entry -> file.endsWith(entry.name()) && entry.summary() != null);
  }

  boolean canIndex() throws DiskException {
    return inventory.view(root).trust().coversContent();
  }

  static List<String> rows(JsonNode page) {
    return page.get("matches").valueStream().map(SearchRig::row).toList();
  }

  @Override
  public void close() {
    device.close();
  }

  private static String row(JsonNode match) {
    String path = match.get("path").asText();
    return match.has("line")
        ? path + ":" + match.get("line") + ":" + match.get("text").asText()
        : path;
  }

  private TestDevice.Pending call(String tool, String pattern, Object... more) {
    var arguments = Stream.concat(Stream.of("path", ".", "pattern", pattern), Stream.of(more));
    return device.call(tool, arguments.toArray());
  }
}
