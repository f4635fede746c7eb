package dev.fleetbridge.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.protocol.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LinesTest {
  @Property(seed = "5", tries = 50)
  void lines_of_any_length_come_back_whole_and_blank_ones_are_passed_over(@ForAll Random random)
      throws IOException {
    List<String> sent = random.ints(8, 1, 40_000).mapToObj("x"::repeat).toList();
    var lines =
        linesOf(
            sent.stream()
                .collect(
                    joining(
                        random.nextBoolean() ? "\n" : "\r\n \r\n",
                        "",
                        random.nextBoolean() ? "\n" : "")));

    for (String line : sent) {
      assertThat(new String(lines.next(), UTF_8).strip()).isEqualTo(line);
    }
    assertThat(lines.next()).isNull();
  }

  @Test
  void a_line_over_the_limit_is_refused_and_the_next_is_read() throws IOException {
    var lines =
        linesOf(
            "x".repeat(Limits.MESSAGE_BYTES + 1) + "\n" + "y".repeat(Limits.MESSAGE_BYTES) + "\n");

    assertThatThrownBy(lines::next).hasMessageContaining("16 MiB");
    assertThat(lines.next()).hasSize(Limits.MESSAGE_BYTES);
  }

  private static Lines linesOf(String text) {
    return new Lines(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }
}
