package dev.fleetbridge.device.files.editing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.text.Encoding;
import dev.fleetbridge.device.text.LineEnding;
import java.nio.file.Path;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class ReplacementTest {
  @Property(seed = "1")
  void replacing_bytes_agrees_with_replacing_text(
      @ForAll @Chars({'a', '\u0A61', '\n'}) @StringLength(max = 12) String body,
      @ForAll @Chars({'a', '\u0A61', '\n'}) @StringLength(min = 1, max = 3) String from,
      @ForAll @Chars({'a', 'b', '\n'}) @StringLength(max = 3) String to,
      @ForAll LineEnding ending,
      @ForAll boolean wide) {
    var style = new Style(Encoding.named(wide ? "utf-16be" : "utf-8"), ending);
    String text = from + body + "\n";
    SavedText saved = SavedText.of(Path.of("a"), style.wholeFile(text), null);
    Assume.that(!from.equals(to));

    assertThat(Replacement.in(saved, from, to, null, 1000).result().bytes())
        .isEqualTo(style.wholeFile(text.replace(from, to)));
  }
}
