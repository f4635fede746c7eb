package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The little that is remembered between a legacy client's messages: its log level, and which of its
 * calls are open. Nothing depends on it, so a client's session outlives a restart.
 */
final class Conversations {
  private static final int MAX_LOG_LEVELS = 4096;

  /** One client: a caller, and the session id that it sends, if any. */
  record Client(String callerId, String session) {}

  private record Request(Client client, JsonNode id) {}

  private final Map<Request, List<Runnable>> open = new ConcurrentHashMap<>();
  private final LinkedHashMap<Client, String> logLevels = new LinkedHashMap<>();

  /** Makes a call cancellable, and returns what to run when it has ended. */
  Runnable opened(Client client, JsonNode id, Runnable cancel) {
    var request = new Request(client, id);
    open.merge(
        request,
        List.of(cancel),
        (earlier, later) -> Stream.concat(earlier.stream(), later.stream()).toList());
    return () ->
        open.computeIfPresent(
            request,
            (_, calls) ->
                calls.size() == 1
                    ? null
                    : calls.stream().filter(call -> !call.equals(cancel)).toList());
  }

  /** Two clients with one token and no session can use the same id. Then neither is cancelled. */
  void cancel(Client client, JsonNode id) {
    List<Runnable> calls = open.getOrDefault(new Request(client, id), List.of());
    if (calls.size() == 1) {
      calls.getFirst().run();
    }
  }

  boolean isIdle() {
    return open.isEmpty();
  }

  synchronized void setLogLevel(Client client, String level) {
    logLevels.putLast(client, level);
    if (logLevels.size() > MAX_LOG_LEVELS) {
      logLevels.pollFirstEntry();
    }
  }

  synchronized String logLevel(Client client) {
    return logLevels.getOrDefault(client, "");
  }
}
