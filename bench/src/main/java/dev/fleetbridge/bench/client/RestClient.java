package dev.fleetbridge.bench.client;

import dev.fleetbridge.protocol.Sha256;
import java.io.IOException;
import java.util.UUID;

/** Signed calls to Fleetbridge's REST endpoint, over the same sockets as the MCP client's. */
public final class RestClient implements Caller, AutoCloseable {
  private static final String PATH = "/api/v1/tool";

  private final String key;
  private final Endpoint endpoint;
  private final Clients clients;

  public RestClient(int port, String key) throws IOException {
    this.key = key;
    // This era has no handshake.
    endpoint = Endpoint.open(port, PATH, "", Era.MODERN);
    clients = new Clients(endpoint, 1);
    // A gateway soon closes a connection on which nothing has been sent.
    call(new Call("list_devices", _ -> {}));
  }

  @Override
  public Reply call(Call call) throws IOException {
    String body = call.restRequest();
    String time = Long.toString(System.currentTimeMillis());
    String nonce = UUID.randomUUID().toString();
    String signed = String.join("\n", "POST", PATH, time, nonce, Sha256.hex(body));
    String headers =
        Endpoint.header("X-ChromeBridge-Timestamp", time)
            + Endpoint.header("X-ChromeBridge-Nonce", nonce)
            + Endpoint.header("X-ChromeBridge-Signature", Sha256.hmacHex(key, signed));
    Connection answered = clients.exchange(endpoint.post(headers, body));
    String text = answered.response().message().path("text").asText();
    return new Reply(text, false, answered.nanos()).checkedBy(call);
  }

  @Override
  public void close() throws IOException {
    clients.close();
  }
}
