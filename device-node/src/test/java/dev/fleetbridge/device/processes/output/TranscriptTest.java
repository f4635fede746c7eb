package dev.fleetbridge.device.processes.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TranscriptTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ␛[1;31mred␛[0m | red
      10%␍20%␍100%␍␊done | 100%␊done
      downloading␍␛[Kok | ok
      downloading␛[2K␛[1Gok | ok
      ab␈c | ac
      ␛]0;title␇␛[?25l␛(Btext | text
      a 1␊b 1␊␛[2A␛[Ja 2␊b 2 | a 2␊b 2
      """)
  void output_is_shown_as_a_terminal_would_leave_it(String written, String shown) {
    assertThat(PlainText.of(controls(written))).isEqualTo(controls(shown));
  }

  @Property(seed = "1", tries = 300)
  void rendering_leaves_no_control_and_cannot_blow_up(
      @ForAll
          @Chars({
            '\033', '[', ']', '9', ';', 'A', 'B', 'C', 'G', 'J', 'K', '\r', '\n', '\b', '\0', 'x'
          })
          String written) {
    assertThat(PlainText.of(written))
        .doesNotContainPattern("[\\x00-\\x08\\x0b-\\x1f]")
        .hasSizeLessThanOrEqualTo(20 * written.length());
  }

  @Property(seed = "1", tries = 200)
  void pages_lose_nothing_wherever_writes_and_reads_fall(
      @ForAll @Chars({'a', 'é', '€', '\n', 'C'}) @StringLength(max = 2000) String text,
      @ForAll @IntRange(min = 1, max = 300) int writeSize) {
    byte[] bytes = text.replace("C", "\033[32m").getBytes(UTF_8);
    var transcript = new Transcript(1024, 256);
    var read = new StringBuilder();
    long cursor = 0;
    for (int at = 0; at < bytes.length; at += writeSize) {
      byte[] piece = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + writeSize));
      transcript.append(piece, piece.length, false);
      Transcript.Page page = transcript.page(cursor, false);
      while (page.nextCursor() > cursor) {
        read.append(page.text());
        cursor = page.nextCursor();
        page = transcript.page(cursor, false);
      }
    }

    assertThat(read.toString()).isEqualTo(text.replace("C", ""));
  }

  @Test
  void a_summary_shares_one_reply_between_the_streams_and_splits_no_character() {
    var transcript = new Transcript(1024, 1000);
    byte[] flood = "€".repeat(5000).getBytes(UTF_8);
    transcript.append(flood, flood.length, false);
    transcript.append(flood, flood.length, true);

    Transcript.Summary summary = transcript.summary();

    assertThat(List.of(summary.output(), summary.errors()))
        .allSatisfy(
            stream -> assertThat(stream.text()).matches("€{83}\n\\[14502 bytes left out]\n€{83}"));
  }

  private static String controls(String pictures) {
    return pictures
        .chars()
        .mapToObj(c -> Character.toString(c >= '␀' && c < '␠' ? c - '␀' : c))
        .collect(joining());
  }
}
