package dev.fleetbridge.gateway.memory.agentmemory;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.memory.MemoryConfig;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.protocol.Wording;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Requests to the server, each bounded in time and size. It follows no redirect and uses no proxy.
 */
final class AgentMemoryApi {
  private static final int MAX_BYTES = 32 * 1024 * 1024;
  private static final int MAX_REASON_CHARS = 200;

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final MemoryConfig config;
  private final String secret;

  AgentMemoryApi(MemoryConfig config, @Nullable String secret) {
    this.config = config;
    this.secret = requireNonNullElse(secret, "").strip();
    if (!this.secret.matches("\\p{Print}*")) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "$" + config.secretEnv() + " holds characters that no HTTP header can.",
          "Set it to agentmemory's secret.");
    }
  }

  JsonNode get(String path) {
    return send(request(path).GET());
  }

  JsonNode post(String path, ObjectNode body) {
    return send(
        request(path)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body))));
  }

  Refusal failure(String what) {
    return new Refusal(
        ErrorCode.MEMORY_UNAVAILABLE,
        "agentmemory " + what + ".",
        "The owner can check the server, memory.endpoint in gateway.yaml, and $"
            + config.secretEnv()
            + ".");
  }

  private HttpRequest.Builder request(String path) {
    var request =
        HttpRequest.newBuilder(
            URI.create(
                config.endpoint().replaceFirst("(/agentmemory)?/?$", "") + "/agentmemory/" + path));
    return secret.isEmpty() ? request : request.header("Authorization", "Bearer " + secret);
  }

  private JsonNode send(HttpRequest.Builder request) {
    HttpResponse<byte[]> response = exchange(request.build());
    if (response.statusCode() / 100 != 2) {
      throw failure("answered HTTP " + response.statusCode());
    }
    JsonNode body;
    try {
      body = Json.parse(response.body());
    } catch (Refusal notJson) {
      throw failure("did not answer with JSON");
    }
    // It reports some failures under a status of success.
    if (!body.path("success").asBoolean(true)) {
      throw failure(
          "refused: " + Visible.escape(Wording.cut(body.path("error").asText(), MAX_REASON_CHARS)));
    }
    return body;
  }

  private HttpResponse<byte[]> exchange(HttpRequest request) {
    var response =
        http.sendAsync(
            request,
            HttpResponse.BodyHandlers.limiting(HttpResponse.BodyHandlers.ofByteArray(), MAX_BYTES));
    try {
      return response.get(config.timeoutMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw failure("cannot be reached, or sent too much (" + e.getCause() + ")");
    } catch (TimeoutException e) {
      throw failure(
          "did not answer within "
              + config.timeoutMillis()
              + " ms, and may yet act on the request");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure("was not waited for, since the gateway is stopping");
    } finally {
      response.cancel(true);
    }
  }
}
