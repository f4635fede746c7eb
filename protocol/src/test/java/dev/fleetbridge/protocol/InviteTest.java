package dev.fleetbridge.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class InviteTest {
  private static final Invite INVITE =
      new Invite("gateway.example", 8792, "ab".repeat(32), "cd".repeat(Invite.SECRET_BYTES));

  @Property(seed = "1", tries = 200)
  void any_invite_survives_being_written_as_one_word(
      @ForAll @AlphaChars @StringLength(min = 1, max = 253) String host,
      @ForAll @IntRange(min = 1, max = 65_535) int port,
      @ForAll @Size(32) byte[] pin,
      @ForAll @Size(Invite.SECRET_BYTES) byte[] secret) {
    var invite =
        new Invite(host, port, HexFormat.of().formatHex(pin), HexFormat.of().formatHex(secret));

    assertThat(invite.encode()).matches("[\\w-]+");
    assertThat(Invite.decode(invite.encode())).isEqualTo(invite);
  }

  @Test
  void an_invite_cut_anywhere_is_refused_with_the_remedy() {
    String word = INVITE.encode();
    for (int length = 0; length < word.length(); length++) {
      String cut = word.substring(0, length);
      assertThatThrownBy(() -> Invite.decode(cut))
          .hasMessageContainingAll("INVITE_INVALID", "fleetbridge invite");
    }
  }

  @Test
  void an_invite_wrapped_by_a_terminal_still_works() {
    String word = INVITE.encode();

    assertThat(Invite.decode(" " + word.substring(0, 40) + "\r\n" + word.substring(40) + "\n"))
        .isEqualTo(INVITE);
  }

  @Test
  void printing_an_invite_does_not_show_its_secret() {
    assertThat(INVITE.toString()).contains("gateway.example").doesNotContain("cdcd");
  }
}
