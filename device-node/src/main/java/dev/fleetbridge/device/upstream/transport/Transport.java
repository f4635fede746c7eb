package dev.fleetbridge.device.upstream.transport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Problem;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Carries messages to and from one server. No method blocks. */
public interface Transport {
  /** Takes what arrives, on the transport's own threads. */
  interface Receiver {
    void message(JsonNode message);

    /** This request will get no response. */
    void failed(long id, Problem problem);

    void ended(Problem problem);
  }

  /** Opens a transport. It may block. */
  interface Opener {
    Transport open(Receiver receiver) throws IOException;
  }

  /** Completes once nothing that is sent later can overtake the message. */
  CompletableFuture<?> send(ObjectNode message, Map<String, String> headers);

  /** Whether each request has a connection of its own, whose closing cancels a modern one. */
  boolean isHttp();

  /** Stops waiting for this request's response. */
  default void drop(long id) {}

  /** Opens the stream on which a legacy server speaks unasked. */
  default void listen(Map<String, String> headers) {}

  /** The end of what the server has logged, which may hold its secrets. */
  default String logTail() {
    return "";
  }

  void close();
}
