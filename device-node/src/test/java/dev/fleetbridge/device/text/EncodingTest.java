package dev.fleetbridge.device.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingTest {
  @Test
  void a_torn_character_does_not_turn_utf8_into_something_else() {
    byte[] bytes = "größe ändern €".getBytes(UTF_8);
    bytes[bytes.length - 1] = '\n';

    assertThat(Encoding.of(bytes, null)).isEqualTo(Encoding.PLAIN_UTF_8);
  }

  @Test
  void a_head_that_ends_inside_a_character_is_still_utf8() {
    byte[] head =
        Arrays.copyOf(
            ("a".repeat(Encoding.HEAD_BYTES - 1) + "é").getBytes(UTF_8), Encoding.HEAD_BYTES);

    assertThat(Encoding.of(head, null)).isEqualTo(Encoding.PLAIN_UTF_8);
    assertThat(Encoding.of(new byte[] {'c', 'a', 'f', (byte) 0xE9}, null).name())
        .isEqualTo("windows-1252");
  }

  @ParameterizedTest
  @ValueSource(strings = {"utf-8", "utf-8-bom", "utf-16le", "utf-16be", "utf-32le", "windows-1252"})
  void the_name_that_a_reply_shows_can_be_asked_for(String name) {
    assertThat(Encoding.named(name).name()).isEqualTo(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"klingon", "", "IBM037", "ISO-2022-JP"})
  void an_encoding_that_could_not_be_edited_safely_is_refused(String name) {
    assertThatThrownBy(() -> Encoding.named(name)).hasMessageContaining("INVALID_ARGUMENT");
  }

  @Property(seed = "1")
  void counting_eight_bytes_at_a_time_finds_every_newline(@ForAll @Size(max = 40) byte[] bytes) {
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = bytes[i] % 3 == 0 ? (byte) '\n' : bytes[i];
    }

    assertThat((long) Encoding.PLAIN_UTF_8.units(bytes).count('\n', bytes.length))
        .isEqualTo(IntStream.range(0, bytes.length).filter(i -> bytes[i] == '\n').count());
  }
}
