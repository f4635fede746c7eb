package dev.fleetbridge.bench.simulated;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.bench.client.Reply;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** A stdio MCP server whose one tool does no work, so that a call's time is all Fleetbridge's. */
public final class EchoServer {
  private static final String WELCOME =
      """
      "result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"echo","version":"1"}}""";
  private static final String TOOLS =
      """
      "result":{"tools":[{"name":"echo","inputSchema":{"type":"object","properties":{"message":{"type":"string"}}}}]}""";

  private EchoServer() {}

  public static void main(String[] arguments) throws IOException {
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      JsonNode request = Reply.JSON.readTree(line);
      if (request.has("id")) {
        System.out.println(
            "{\"jsonrpc\":\"2.0\",\"id\":" + request.get("id") + "," + answer(request) + "}");
      }
    }
  }

  private static String answer(JsonNode request) {
    return switch (request.path("method").asText()) {
      case "initialize" -> WELCOME;
      case "tools/list" -> TOOLS;
      case "tools/call" ->
          "\"result\":{\"content\":[{\"type\":\"text\",\"text\":"
              + request.at("/params/arguments/message")
              + "}]}";
      case "ping" -> "\"result\":{}";
      default -> "\"error\":{\"code\":-32601,\"message\":\"No such method\"}";
    };
  }
}
