package dev.fleetbridge.runtime.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigEditorTest {
  public record Sample(
      @Doc("A number.") @Default("1") int count,
      @Default("{}") Section first,
      @Default("{}") Section second,
      @Default("{}") Map<String, Section> named) {}

  public record Section(@Default("[]") List<String> items, @Default("x") String word) {}

  @TempDir Path folder;

  @Test
  void a_changed_value_keeps_every_comment_and_the_line_ends() throws IOException {
    assertThat(edited("# 😀 top\r\ncount: 2 # why\r\n# end", "count", "3"))
        .isEqualTo("# 😀 top\r\ncount: 3 # why\r\n# end\r\n");
  }

  @Test
  void a_block_list_is_replaced_without_the_comment_after_it() throws IOException {
    assertThat(
            edited(
                "first:\n    items:\n    - a\n    - b\n    # next\n    word: y\n",
                "first.items",
                "[\"c\"]"))
        .isEqualTo("first:\n    items: [\"c\"]\n    # next\n    word: y\n");
  }

  @Test
  void a_new_key_goes_below_its_explanation_in_its_own_section() throws IOException {
    assertThat(edited("first:\n  # items: []\nsecond:\n  # word: x\n", "first.word", "\"y\""))
        .isEqualTo("first:\n  word: \"y\"\n  # items: []\nsecond:\n  # word: x\n");
    assertThat(edited("first:\n  # items: []\n  # word: x\n", "first.word", "\"y\""))
        .isEqualTo("first:\n  # items: []\n  # word: x\n  word: \"y\"\n");
  }

  @Test
  void a_section_on_one_line_keeps_its_other_keys() throws IOException {
    assertThat(edited("named: {a: {word: y}}\n", "named.b", "{\"word\":\"z\"}"))
        .isEqualTo("named:\n  a:\n    word: \"y\"\n  b:\n    word: \"z\"\n");
  }

  @Test
  void a_removed_entry_takes_only_its_own_lines() throws IOException {
    assertThat(edited("named:\n  a:\n    word: y\n# kept\ncount: 2\n", "named.a", ""))
        .isEqualTo("named:\n# kept\ncount: 2\n");
  }

  @Test
  void a_missing_file_is_made_with_its_keys_explained() throws IOException {
    editor().set(List.of("named", "a", "word"), Json.tree("y"));

    assertThat(Files.readString(editor().file())).contains("## A number.");
    assertThat(ConfigFiles.load(editor().file(), Sample.class).named())
        .containsEntry("a", new Section(List.of(), "y"));
  }

  @Test
  void a_change_that_would_make_the_file_invalid_is_refused() {
    assertThatThrownBy(() -> edited("count: 2\n", "cuont", "3"))
        .hasMessageContaining("Did you mean 'count'");
    assertThat(editor().file()).hasContent("count: 2\n");
  }

  private ConfigEditor editor() {
    return new ConfigEditor(folder.resolve("sample.yaml"), Sample.class, "A sample.");
  }

  private String edited(String text, String key, String json) throws IOException {
    Files.writeString(editor().file(), text);
    editor().set(List.of(key.split("\\.", -1)), Json.MAPPER.readTree(json));
    return Files.readString(editor().file());
  }
}
