package dev.fleetbridge.device.confinement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.device.files.FileWorkers;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.processes.ProcessWorkers;
import dev.fleetbridge.device.search.SearchWorkers;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BoundsTest {
  private Path base;
  private Path root;
  private Path api;
  private Path shelf;
  private TestDevice device;
  private Roots roots;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    base = folder.toRealPath();
    root = base.resolve("root");
    api = root.resolve("api");
    shelf = base.resolve("shelf");
    for (String file :
        List.of(
            "root/api/own.txt",
            "root/api/.env",
            "root/api-web/other.txt",
            "root/api-web/.env",
            "root/.ssh/notes.txt",
            "root/contracts/spec.txt",
            "shelf/book.txt",
            "unshared/far.txt")) {
      Files.createDirectories(base.resolve(file).getParent());
      Files.writeString(base.resolve(file), "marker " + file + "\n");
    }
    Files.createSymbolicLink(api.resolve("peek"), Path.of("../api-web"));
    device =
        TestDevice.start(
            base.resolve("state"),
            "filesystem: {roots: ['%s', '%s'], writable_roots: ['%s']}\ncommands: {mode: unrestricted}"
                .formatted(root, shelf, root),
            (guardian, settings) -> {
              roots = Roots.open(settings);
              Inventory inventory = Inventory.start(guardian, settings, roots);
              return List.of(
                  FileWorkers.start(guardian, settings, roots),
                  SearchWorkers.start(guardian, settings, roots, inventory),
                  ProcessWorkers.start(guardian, settings, roots, inventory));
            });
  }

  @AfterAll
  void stop() {
    device.close();
  }

  @Test
  void relative_paths_start_in_the_workspace() {
    assertThat(read("own.txt").in(api).text()).contains("marker root/api/own.txt");
    assertThat(read("api/own.txt").text()).contains("marker root/api/own.txt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../api-web/other.txt", "peek/other.txt", "%s/api-web/other.txt"})
  void a_sibling_folder_is_refused_by_any_spelling_unless_it_is_an_extra_root(String spelling) {
    String path = spelling.formatted(root);

    assertThat(read(path).in(api).problem().render())
        .contains("PATH_DENIED", "outside the workspace", "inside " + api + ".");
    assertThat(
            device
                .call("write_file", "path", path, "content", "x", "mode", "append")
                .in(api)
                .problem()
                .code())
        .isEqualTo(ErrorCode.PATH_DENIED);
    assertThat(read(path).in(api, root.resolve("api-web")).text()).contains("marker");
  }

  @Test
  void a_search_stays_in_the_workspace() {
    assertThat(device.call("search_code", "path", ".", "pattern", "marker").in(api).text())
        .contains("own.txt")
        .doesNotContain("other.txt");
    assertThat(
            device.call("search_code", "path", "..", "pattern", "marker").in(api).problem().code())
        .isEqualTo(ErrorCode.PATH_DENIED);
  }

  @Test
  void a_workspace_never_widens_the_device() {
    Path unshared = base.resolve("unshared");

    assertThat(read("far.txt").in(unshared).problem().message())
        .contains("not a folder that this device shares");
    assertThat(read(unshared + "/far.txt").in(api, unshared).problem().code())
        .isEqualTo(ErrorCode.PATH_DENIED);
    assertThat(read("notes.txt").in(root.resolve(".ssh")).problem().code())
        .isEqualTo(ErrorCode.PATH_DENIED);
    assertThat(read(".env").in(api).problem().message()).contains("hidden");
    assertThat(
            device.call("write_file", "path", "new.txt", "content", "x").in(shelf).problem().code())
        .isEqualTo(ErrorCode.READ_ONLY);
    assertThat(read("book.txt").in(shelf).text()).contains("marker");
  }

  @Test
  void a_link_inside_a_root_cannot_be_a_workspace_but_one_outside_can() throws IOException {
    assertThat(read("other.txt").in(api.resolve("peek")).problem().message())
        .contains("leads through the link");
    assertThat(read("own.txt").in(Files.createSymbolicLink(base.resolve("alias"), api)).text())
        .contains("marker");
  }

  @Test
  void the_trash_shows_a_workspace_only_its_own_items_and_the_folder_itself_stays() {
    Path contracts = root.resolve("contracts");
    String id =
        device
            .call("delete_file", "path", "spec.txt")
            .in(contracts)
            .json()
            .get("trash_id")
            .asText();

    assertThat(device.call("list_deleted").in(api).text()).doesNotContain("spec.txt");
    assertThat(device.call("restore_deleted", "trash_id", id).in(api).problem().code())
        .isEqualTo(ErrorCode.PATH_DENIED);
    assertThat(device.call("list_deleted").in(contracts).text()).contains("spec.txt");
    device.call("restore_deleted", "trash_id", id).in(contracts).text();
    assertThat(
            device
                .call("delete_file", "path", ".", "recursive", true)
                .in(contracts)
                .problem()
                .code())
        .isEqualTo(ErrorCode.PATH_DENIED);
  }

  @Test
  void a_path_resolved_outside_its_job_is_a_fault_and_not_a_way_out() {
    assertThatThrownBy(() -> roots.locate("api")).hasMessageContaining("Job.within");
    assertThat(Bounds.NONE.apply(() -> roots.locate("api")).path()).isEqualTo(api);
  }

  @Test
  @Tag("heavy")
  void a_command_sees_only_the_workspace_and_its_extra_roots() {
    String look =
        "pwd; cat own.txt .env ../api-web/other.txt %s/book.txt; ls ..; touch made ../escaped"
            .formatted(shelf);

    JsonNode confined = device.call("run_command", "command", look).in(api, shelf).json();

    assertThat(confined.get("stdout").asText())
        .isEqualTo(api + "\nmarker root/api/own.txt\nmarker shelf/book.txt\napi\n");
    assertThat(api.resolve("made")).exists();
    assertThat(root.resolve("escaped")).doesNotExist();
    assertThat(device.call("run_command", "command", "cat api-web/other.txt").text())
        .contains("marker");
  }

  private TestDevice.Pending read(String path) {
    return device.call("read_file", "path", path);
  }
}
