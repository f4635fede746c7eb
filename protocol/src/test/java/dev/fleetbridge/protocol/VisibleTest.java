package dev.fleetbridge.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class VisibleTest {
  @Test
  void whatever_could_hide_part_of_a_command_is_spelled_out() {
    String rightToLeft = Character.toString(0x202e);
    String escape = Character.toString(0x1b);

    assertThat(Visible.escape("ls\r" + escape + "[2K" + rightToLeft + "é\n"))
        .isEqualTo("ls\\r\\u{1b}[2K\\u{202e}é\\n");
  }

  @Test
  void an_escape_that_was_typed_differs_from_the_character_itself() {
    assertThat(Visible.escape("a\\nb")).isNotEqualTo(Visible.escape("a\nb"));
  }

  @Property(seed = "2", tries = 300)
  void no_control_or_format_character_ever_gets_through(@ForAll String text) {
    assertThat(Visible.escape(text)).doesNotContainPattern("[\\p{Cc}\\p{Cf}]");
  }
}
