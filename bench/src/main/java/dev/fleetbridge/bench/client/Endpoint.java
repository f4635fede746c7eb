package dev.fleetbridge.bench.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.bench.measuring.Side;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** An MCP server on a loopback port, and the session that all of our connections to it share. */
public final class Endpoint {
  private final int port;
  private final String head;
  private final Era era;
  private final AtomicLong lastId = new AtomicLong();

  private Endpoint(int port, String head, Era era) {
    this.port = port;
    this.head = head;
    this.era = era;
  }

  /** Shakes hands, if the era has a handshake. An empty token is not sent. */
  public static Endpoint open(int port, String path, String token, Era era) throws IOException {
    String head =
        ("POST " + path + " HTTP/1.1\r\nHost: 127.0.0.1:" + port + "\r\n")
            + "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"
            + header("MCP-Protocol-Version", era.revision())
            + (token.isEmpty() ? "" : header("Authorization", "Bearer " + token));
    var endpoint = new Endpoint(port, head, era);
    return era == Era.MODERN ? endpoint : endpoint.initialized();
  }

  private Endpoint initialized() throws IOException {
    try (var clients = new Clients(this, 1)) {
      HttpResponse welcome = clients.exchange(post("", Era.INITIALIZE)).response();
      if (!welcome.message().has("result")) {
        throw new WrongReply("a handshake", welcome.message().toString());
      }
      String id = welcome.header("mcp-session-id");
      var session =
          new Endpoint(port, id.isEmpty() ? head : head + header("Mcp-Session-Id", id), era);
      int status = clients.exchange(session.post("", Era.INITIALIZED)).response().status();
      if (status != 202) {
        throw new WrongReply("HTTP 202", Integer.toString(status));
      }
      return session;
    }
  }

  static String header(String name, String value) {
    return name + ": " + value + "\r\n";
  }

  int port() {
    return port;
  }

  long nextId() {
    return lastId.incrementAndGet();
  }

  byte[] request(Call call, long id) {
    return request(call.tool(), call.request(id, era));
  }

  byte[] request(String tool, String json) {
    return post(
        era == Era.MODERN ? header("Mcp-Method", "tools/call") + header("Mcp-Name", tool) : "",
        json);
  }

  byte[] toolsRequest() {
    return post("", "{\"jsonrpc\":\"2.0\",\"id\":" + nextId() + ",\"method\":\"tools/list\"}");
  }

  byte[] post(String headers, String json) {
    byte[] body = json.getBytes(UTF_8);
    byte[] start = (head + headers + "Content-Length: " + body.length + "\r\n\r\n").getBytes(UTF_8);
    return ByteBuffer.allocate(start.length + body.length).put(start).put(body).array();
  }

  /** One checked call on a connection of its own. */
  public Reply call(Call call) throws IOException {
    try (var clients = new Clients(this, 1)) {
      return clients.call(call);
    }
  }

  /** A side on which each of several clients sends its next call as soon as it has a reply. */
  public Side side(String name, int clientCount, Supplier<Call> calls) {
    return new Side(
        name,
        time -> {
          try (var clients = new Clients(this, clientCount)) {
            return clients.run(calls, time);
          }
        });
  }
}
