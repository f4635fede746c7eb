package dev.fleetbridge.bench.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;

/** A client with a model, which has one answer to every question. A call takes two requests. */
public final class Sampling implements Caller {
  public static final String ANSWER = "It declares some variables.";

  private static final String META = Era.MODERN.meta().replace("{}", "{\"sampling\":{}}");

  private interface Wire {
    JsonNode exchange(String tool, String request) throws IOException;
  }

  private final Wire wire;
  private long lastId;

  private Sampling(Wire wire) {
    this.wire = wire;
  }

  /** The endpoint must be of the modern era. */
  public static Sampling over(Endpoint endpoint) {
    return new Sampling(
        (tool, request) -> {
          try (var client = new Clients(endpoint, 1)) {
            return client.exchange(endpoint.request(tool, request)).response().message();
          }
        });
  }

  public static Sampling over(StdioClient client) {
    return new Sampling((_, request) -> client.exchange(request));
  }

  @Override
  public Reply call(Call call) throws IOException {
    long start = System.nanoTime();
    JsonNode asking = wire.exchange(call.tool(), call.request(++lastId, META)).path("result");
    ObjectNode answers = Reply.JSON.createObjectNode();
    for (var question : asking.path("inputRequests").properties()) {
      answers
          .putObject(question.getKey())
          .put("role", "assistant")
          .put("model", "bench")
          .putObject("content")
          .put("type", "text")
          .put("text", ANSWER);
    }
    String more =
        ",\"inputResponses\":"
            + answers
            + (asking.has("requestState") ? ",\"requestState\":" + asking.get("requestState") : "");
    JsonNode response = wire.exchange(call.tool(), call.request(++lastId, META + more));
    return Reply.of(response, lastId, System.nanoTime() - start).checkedBy(call);
  }
}
