package dev.fleetbridge.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.runtime.control.ControlAnswer;
import dev.fleetbridge.runtime.control.Lines;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Calls tools one after another over MCP, which, unlike a plain call, brings their progress. */
final class ToolSession implements AutoCloseable {
  private final Socket socket;
  private final Lines lines;
  private final Consumer<String> progress;
  private final AtomicInteger lastId = new AtomicInteger();

  /** What a tool said. The text of a failure is a rendered {@link Problem}. */
  record Answer(boolean failed, String text) {
    Problem problem() {
      int colon = text.indexOf(": ");
      int end = text.lastIndexOf('\n');
      return Problem.of(
          text.substring(0, colon), text.substring(colon + 2, end), text.substring(end + 1));
    }
  }

  static ToolSession open(boolean structured, Consumer<String> progress) throws IOException {
    Socket socket = GatewayClient.openMcp("fleet", structured);
    var in = new BufferedInputStream(socket.getInputStream());
    ControlAnswer answer = ControlAnswer.read(in);
    if (!answer.ok()) {
      socket.close();
      throw new Refusal(new Answer(true, answer.guidance()).problem());
    }
    return new ToolSession(socket, new Lines(in), progress);
  }

  private ToolSession(Socket socket, Lines lines, Consumer<String> progress) {
    this.socket = socket;
    this.lines = lines;
    this.progress = progress;
  }

  Answer call(String tool, ObjectNode arguments) throws IOException {
    int id = lastId.incrementAndGet();
    ObjectNode params = Json.object().put("name", tool).set("arguments", arguments);
    params.putObject("_meta").put("progressToken", id);
    send(RpcRequest.notification("tools/call", params).put("id", id));
    for (byte[] line = lines.next(); line != null; line = lines.next()) {
      JsonNode message = Json.parse(line);
      if (message.has("error")) {
        throw new Refusal(
            ErrorCode.UNSUPPORTED,
            message.at("/error/message").asText(),
            "Check the token and the gateway's version.");
      }
      if (message.has("result")) {
        return new Answer(
            message.at("/result/isError").asBoolean(),
            message.at("/result/content/0/text").asText());
      }
      progress.accept(message.at("/params/message").asText());
    }
    throw new Refusal(GatewayClient.lostGateway());
  }

  /** Cancels the call in hand. False if the session is over. */
  boolean cancel() throws IOException {
    if (socket.isClosed()) {
      return false;
    }
    send(
        RpcRequest.notification(
            "notifications/cancelled", Json.object().put("requestId", lastId.get())));
    return true;
  }

  private synchronized void send(ObjectNode message) throws IOException {
    Lines.write(socket.getOutputStream(), Json.bytes(message));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
