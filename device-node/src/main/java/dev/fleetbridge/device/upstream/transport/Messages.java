package dev.fleetbridge.device.upstream.transport;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.fleetbridge.protocol.Limits;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads what servers write. It forgives more than we do a client, so one odd entry spoils no list.
 */
final class Messages {
  private static final ObjectMapper LENIENT =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private Messages() {}

  /** The JSON-RPC messages in a text. Anything else, such as a stray log line, has none. */
  static List<JsonNode> in(byte[] text) {
    try {
      JsonNode parsed = LENIENT.readTree(text);
      return (parsed.isArray() ? parsed.valueStream() : Stream.of(parsed))
          .filter(message -> message.has("jsonrpc"))
          .toList();
    } catch (IOException | NumberFormatException notJson) {
      return List.of();
    }
  }

  static String tooLarge() {
    return "sent a message over the limit of " + (Limits.MESSAGE_BYTES >> 20) + " MiB.";
  }
}
