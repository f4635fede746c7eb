package dev.fleetbridge.device.disk;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class NameBytesTest {
  @Property(seed = "1")
  void any_bytes_come_back_from_their_name(@ForAll byte[] bytes) {
    assertThat(NameBytes.encode(NameBytes.decode(bytes, 0, bytes.length))).isEqualTo(bytes);
  }

  @Test
  void a_name_has_one_spelling_so_escapes_cannot_dodge_a_deny_rule() {
    assertThat(NameBytes.canonical(Character.toString(0x10FFC3) + Character.toString(0x10FFA9)))
        .isEqualTo("é");
  }
}
