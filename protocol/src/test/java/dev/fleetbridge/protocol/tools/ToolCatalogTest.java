package dev.fleetbridge.protocol.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.commands.RunCommand;
import dev.fleetbridge.protocol.tools.files.ReadFile;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ToolCatalogTest {
  private static final Pattern SOUNDS_LIKE_A_PATH =
      Pattern.compile("(.*_)?paths?|source|destination|cwd|rename_to");

  @Test
  void the_default_list_fits_what_clients_accept() {
    List<ObjectNode> listed =
        ToolCatalog.all().stream()
            .filter(tool -> tool.toolset().listedByDefault())
            .map(tool -> tool.listing(true))
            .toList();

    assertThat(listed).hasSizeBetween(1, 40);
    assertThat(Json.bytes(listed).length).isLessThanOrEqualTo(24_000);
  }

  @Test
  void every_tool_has_a_portable_name_and_a_summary() {
    assertThat(ToolCatalog.all())
        .allSatisfy(
            tool -> {
              assertThat(tool.name()).matches("[a-z][a-z_]{2,39}");
              assertThat(tool.summary()).endsWith(".");
              assertThat(tool.shape().byName()).doesNotContainKey("device");
            });
  }

  @Test
  void every_path_argument_says_that_it_is_one() {
    assertThat(ToolCatalog.all())
        .allSatisfy(
            tool ->
                assertThat(tool.argumentsWith(Role.Kind.PATH))
                    .containsAll(
                        tool.shape().byName().values().stream()
                            .filter(field -> SOUNDS_LIKE_A_PATH.matcher(field.name()).matches())
                            .toList()));
  }

  @Test
  void no_tool_under_the_read_scope_changes_a_device() {
    assertThat(ToolCatalog.all())
        .filteredOn(tool -> tool.scope() == Scope.READ && !tool.onGateway())
        .isNotEmpty()
        .noneMatch(tool -> tool.effect().changes());
  }

  @Test
  void hints_follow_from_the_effect() {
    assertThat(ToolCatalog.of(ReadFile.class).listing(true).path("annotations"))
        .hasToString("{\"readOnlyHint\":true,\"openWorldHint\":false}");
    assertThat(ToolCatalog.of(RunCommand.class).listing(true).path("annotations"))
        .hasToString("{\"readOnlyHint\":false,\"destructiveHint\":true,\"openWorldHint\":true}");
  }
}
