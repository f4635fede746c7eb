package dev.fleetbridge.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class Utf8TextTest {
  @Property(seed = "1", tries = 500)
  void it_is_written_as_jackson_writes_the_same_text(
      @ForAll
          @CharRange(from = 0, to = 0xff)
          @Chars({'"', '\\', '\n', '€'})
          @StringLength(max = 200)
          String text) {
    assertThat(Json.bytes(new Utf8Text(ByteString.copyFromUtf8(text + "😀" + text))))
        .isEqualTo(Json.bytes(text + "😀" + text));
  }

  @Property(seed = "1", tries = 200)
  void bytes_that_are_not_utf8_still_give_valid_json(@ForAll byte[] bytes) {
    assertThat(Json.parse(Json.bytes(new Utf8Text(ByteString.copyFrom(bytes)))).asText())
        .isEqualTo(new String(bytes, UTF_8));
  }
}
