package dev.fleetbridge.device.upstream.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.protocol.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ServerEventsTest {
  @Test
  void events_are_the_same_whatever_the_line_ends_and_however_the_stream_is_cut()
      throws IOException {
    var random = new Random(8);
    for (int i = 0; i < 300; i++) {
      String text =
          ": hello\n\nid: 1\ndata: a\ndata:é\n\n\nevent: message\ndata: b\n\ndata: unfinished"
              .replace("\n", List.of("\n", "\r\n", "\r").get(i % 3));
      var pieces =
          new ByteArrayInputStream(text.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
              return super.read(buffer, offset, 1 + random.nextInt(7));
            }
          };
      var events = new ArrayList<String>();

      ServerEvents.read(pieces, data -> events.add(new String(data, UTF_8).strip()));

      assertThat(events).containsExactly("a\né", "b");
    }
  }

  @Test
  void an_event_over_the_limit_is_refused() {
    var endless = new ByteArrayInputStream(new byte[Limits.MESSAGE_BYTES + 1]);

    assertThatThrownBy(() -> ServerEvents.read(endless, _ -> {})).hasMessageContaining("TOO_LARGE");
  }
}
