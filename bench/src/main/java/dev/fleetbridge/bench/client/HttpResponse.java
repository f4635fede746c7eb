package dev.fleetbridge.bench.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** An HTTP/1.1 response, parsed as its bytes arrive, however they are split. */
final class HttpResponse {
  private enum Part {
    STATUS,
    HEADER,
    CHUNK_SIZE,
    CONTENT,
    CHUNK_END,
    TRAILER,
    DONE
  }

  private final Map<String, String> headers = new HashMap<>();
  private final StringBuilder line = new StringBuilder();
  private Part next = Part.STATUS;
  private int status;
  private boolean chunked;
  private byte[] body = new byte[0];
  private int size;
  private int missing;

  /** Consumes what belongs to this response, and says whether it is now whole. */
  boolean read(ByteBuffer bytes) {
    while (next != Part.DONE && bytes.hasRemaining()) {
      if (next == Part.CONTENT) {
        readContent(bytes);
        continue;
      }
      byte one = bytes.get();
      if (one == '\n') {
        next = after(line.toString());
        line.setLength(0);
      } else if (one != '\r') {
        line.append((char) (one & 0xff));
      }
    }
    return next == Part.DONE;
  }

  private void readContent(ByteBuffer bytes) {
    int count = Math.min(missing, bytes.remaining());
    bytes.get(body, size, count);
    size += count;
    missing -= count;
    if (missing == 0) {
      next = chunked ? Part.CHUNK_END : Part.DONE;
    }
  }

  private Part after(String text) {
    return switch (next) {
      case STATUS -> {
        if (!text.startsWith("HTTP/1.1 ")) {
          throw new WrongReply("an HTTP/1.1 status line", text);
        }
        status = Integer.parseInt(text, 9, 12, 10);
        yield Part.HEADER;
      }
      case HEADER -> text.isEmpty() ? afterHeaders() : afterHeader(text);
      case CHUNK_SIZE -> expect(Integer.parseInt(text, 16), Part.TRAILER);
      case CHUNK_END -> Part.CHUNK_SIZE;
      case TRAILER -> text.isEmpty() ? Part.DONE : Part.TRAILER;
      case CONTENT, DONE -> throw new IllegalStateException(next + " has no lines");
    };
  }

  private Part afterHeader(String text) {
    int colon = text.indexOf(':');
    headers.put(
        text.substring(0, colon).toLowerCase(Locale.ROOT), text.substring(colon + 1).strip());
    return Part.HEADER;
  }

  private Part afterHeaders() {
    chunked = header("transfer-encoding").equalsIgnoreCase("chunked");
    return chunked
        ? Part.CHUNK_SIZE
        : expect(Integer.parseInt(headers.getOrDefault("content-length", "0")), Part.DONE);
  }

  private Part expect(int count, Part ifNone) {
    if (count == 0) {
      return ifNone;
    }
    missing = count;
    body = Arrays.copyOf(body, size + count);
    return Part.CONTENT;
  }

  int status() {
    return status;
  }

  int bodySize() {
    return size;
  }

  String header(String lowerCaseName) {
    return headers.getOrDefault(lowerCaseName, "");
  }

  /** The JSON-RPC response in the body, be that plain JSON or an event stream. */
  JsonNode message() throws IOException {
    if (status != 200) {
      throw new WrongReply("HTTP 200", status + " " + new String(body, UTF_8));
    }
    return header("content-type").startsWith("text/event-stream")
        ? responseAmongEvents()
        : Reply.JSON.readTree(body);
  }

  /** Every server measured here writes a message as one data line. */
  private JsonNode responseAmongEvents() throws IOException {
    String events = new String(body, ISO_8859_1);
    for (int start = 0, end; (end = events.indexOf('\n', start)) >= 0; start = end + 1) {
      if (events.startsWith("data:", start)) {
        int json = start + "data:".length();
        JsonNode message = Reply.JSON.readTree(body, json, end - json);
        if (message.has("result") || message.has("error")) {
          return message;
        }
      }
    }
    throw new WrongReply("a response among the events", events);
  }
}
