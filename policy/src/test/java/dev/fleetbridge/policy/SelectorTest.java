package dev.fleetbridge.policy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
  private static final Map<String, String> PROD_LINUX = Map.of("os", "linux", "env", "prod");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      *                    | true
      web-1,web-2          | true
      web-2,web-3          | false
      os=linux, env = prod | true
      os=linux,env=test    | false
      os=mac,os=linux      | true
      rack=4               | false
      ["web-1"]            | true
      """)
  void a_selector_matches_by_name_or_by_all_of_its_labels(String selector, boolean matches) {
    assertThat(Selector.ofSeveral(Json.tree(selector)).orElseThrow().matches("web-1", PROD_LINUX))
        .isEqualTo(matches);
  }

  @Test
  void one_plain_name_is_no_selector() {
    assertThat(Selector.ofSeveral(Json.tree("web-1"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      web-*          | neither
      os=            | neither
      os!=linux      | neither
      a,,b           | neither
      *,a            | neither
      web-1,os=linux | cannot mix
      []             | 1 to
      [1]            | list of strings
      """)
  void a_selector_that_could_be_misread_is_refused(String selector, String reason) {
    assertThatThrownBy(() -> Selector.ofSeveral(Json.tree(selector)))
        .hasMessageContainingAll("INVALID_ARGUMENT", reason);
  }

  @Property(seed = "8", tries = 500)
  void nothing_but_a_lone_star_matches_a_device_that_it_does_not_mention(@ForAll Random random) {
    String text =
        random
            .ints(random.nextInt(1, 8), 0, 6)
            .mapToObj(i -> "ab,= *".substring(i, i + 1))
            .collect(joining());
    try {
      assertThat(Selector.of(List.of(text)).matches("z", Map.of("z", "z")))
          .isEqualTo(text.strip().equals("*"));
    } catch (Refusal refusal) {
      assertThat(refusal.problem().code()).isEqualTo(ErrorCode.INVALID_ARGUMENT);
    }
  }
}
