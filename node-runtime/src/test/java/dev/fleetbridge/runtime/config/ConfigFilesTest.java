package dev.fleetbridge.runtime.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class ConfigFilesTest {
  public record Section(
      @Doc("A switch.") @Default("on") boolean sandbox,
      @Default("[]") List<String> roots,
      @Nullable String shell) {}

  public record Sample(@Default("{}") Section commands, @Default("1") int count) {}

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void a_file_saved_with_a_bom_and_crlf_reads_like_a_clean_one(String charset) throws IOException {
    String text =
        Character.toString(0xfeff) + "commands:\r\n  sandbox: Off\r\n  roots: [/srv/café, no]\r\n";

    assertThat(load(text.getBytes(Charset.forName(charset))))
        .isEqualTo(new Sample(new Section(false, List.of("/srv/café", "no"), null), 1));
  }

  @Test
  void a_file_in_a_legacy_encoding_is_refused_and_not_misread() {
    assertThatThrownBy(
            () ->
                load("commands:\n  roots: [/srv/café]\n".getBytes(Charset.forName("windows-1252"))))
        .hasMessageContainingAll("INVALID_CONFIG", "UTF-8");
  }

  @Test
  void an_unknown_key_is_refused_with_the_near_one() {
    assertThatThrownBy(() -> load("commands:\n  sandbx: off\ncount: many\n".getBytes(UTF_8)))
        .hasMessageContainingAll(
            "config.yaml",
            "Unknown key 'commands.sandbx'. Did you mean 'sandbox'?",
            "'count' must be a whole number");
  }

  @Test
  void a_key_given_twice_is_refused_so_that_neither_is_silently_lost() {
    assertThatThrownBy(() -> load("count: 1\ncount: 2\n".getBytes(UTF_8)))
        .hasMessageContainingAll("Duplicate", "count");
  }

  @ParameterizedTest
  @ValueSource(strings = {"*_password", "*.pem", "!secret x", "&name x"})
  void a_value_that_yaml_would_turn_into_another_is_refused_until_it_is_quoted(String value)
      throws IOException {
    assertThatThrownBy(() -> load(("commands:\n  roots:\n    - " + value + "\n").getBytes(UTF_8)))
        .hasMessageContainingAll("INVALID_CONFIG", "quotes");
    assertThat(
            load(("commands:\n  roots:\n    - '" + value + "'\n").getBytes(UTF_8))
                .commands()
                .roots())
        .containsExactly(value);
  }

  @Test
  void a_second_document_is_refused_and_a_file_of_comments_is_empty() throws IOException {
    assertThatThrownBy(() -> load("count: 1\n---\ncount: 2\n".getBytes(UTF_8)))
        .hasMessageContaining("second YAML document");
    assertThat(load("# count: 2\n".getBytes(UTF_8)).count()).isOne();
  }

  @Property(seed = "4", tries = 100)
  void whatever_the_first_run_saves_is_read_back_the_same(@ForAll List<String> roots)
      throws IOException {
    var saved = new Sample(new Section(true, roots, null), 1);
    ObjectNode values = Json.object();
    values.putObject("commands").set("roots", Json.tree(roots));
    Path file = Files.createTempFile("config", ".yaml");
    try {
      Files.writeString(file, ConfigTemplate.render(Sample.class, "A sample.", values));
      assertThat(ConfigFiles.load(file, Sample.class)).isEqualTo(saved);
    } finally {
      Files.delete(file);
    }
  }

  private Sample load(byte[] content) throws IOException {
    return ConfigFiles.load(Files.write(folder.resolve("config.yaml"), content), Sample.class);
  }
}
