package dev.fleetbridge.device.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

  @ParameterizedTest
  @CsvSource({
    "windows-1252, Größe übermäßig",
    "windows-1252, Grüße",
    "windows-1252, Hyvää päivää",
    "windows-1252, äöü ÄÖÜ ß",
    "windows-1252, 5 €",
    "windows-1251, Привет",
    "windows-1251, Ошибка: файл не найден",
    "KOI8-R, Привет мир",
    "windows-1253, Καλημέρα κόσμε",
    "Shift_JIS, こんにちは世界",
    "EUC-KR, 파일을 찾을 수 없습니다",
    "GBK, 找不到文件，请检查路径是否正确。"
  })
  void a_few_words_in_a_legacy_encoding_are_read_as_they_were_written(
      Charset charset, String words) {
    byte[] bytes = (words + "\n").getBytes(charset);

    assertThat(Encoding.of(bytes, null).decode(bytes, 0, bytes.length)).isEqualTo(words + "\n");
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
