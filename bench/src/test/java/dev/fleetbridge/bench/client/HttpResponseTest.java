package dev.fleetbridge.bench.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class HttpResponseTest {
  private static final String RESULT = "{\"id\":7,\"result\":{\"text\":\"café\"}}";
  private static final String EVENTS =
      ":\n\nid: 1\ndata:\n\ndata: {\"method\":\"notifications/progress\"}\n\n"
          + ("event: message\r\ndata: " + RESULT + "\r\n\r\n");

  private static String plain(int status, String body) {
    return "HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(status, body.getBytes(UTF_8).length, body);
  }

  private static String streamed(String... chunks) {
    return Stream.of(chunks)
        .map(chunk -> "%x\r\n%s\r\n".formatted(chunk.getBytes(UTF_8).length, chunk))
        .collect(
            joining(
                "",
                "HTTP/1.1 200 OK\r\nCONTENT-TYPE: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n",
                "0\r\n\r\n"));
  }

  /** Also asserts that the response is whole at its last byte and no sooner. */
  private static HttpResponse parse(String wire, int readSize) {
    byte[] bytes = wire.getBytes(UTF_8);
    var response = new HttpResponse();
    for (int at = 0; at < bytes.length; at += readSize) {
      var piece = ByteBuffer.wrap(bytes, at, Math.min(readSize, bytes.length - at));
      assertThat(response.read(piece)).isEqualTo(at + readSize >= bytes.length);
    }
    return response;
  }

  @Property(seed = "1", tries = 200)
  void the_response_is_found_however_reads_and_chunks_split_it(
      @ForAll @IntRange(min = 1, max = 300) int readSize,
      @ForAll @IntRange(min = 1, max = 100) int cut)
      throws IOException {
    String chunked = streamed(EVENTS.substring(0, cut), EVENTS.substring(cut));

    assertThat(parse(chunked, readSize).message().toString()).isEqualTo(RESULT);
    assertThat(parse(plain(200, RESULT), readSize).message().toString()).isEqualTo(RESULT);
  }

  @Test
  void a_response_without_a_body_ends_with_its_headers() {
    HttpResponse response = parse("HTTP/1.1 202 Accepted\r\nMcp-Session-Id:  abc\r\n\r\n", 5);

    assertThat(response.status()).isEqualTo(202);
    assertThat(response.header("mcp-session-id")).isEqualTo("abc");
  }

  @Test
  void an_error_status_or_a_stream_without_a_response_is_a_wrong_reply() {
    assertThatThrownBy(parse(plain(401, RESULT), 9)::message).hasMessageContaining("got: 401");
    assertThatThrownBy(parse(streamed(":\n\n"), 9)::message)
        .hasMessageContaining("among the events");
  }
}
