package dev.fleetbridge.device.browser.link;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** One paired connection. A request is sent once, and never again on a later connection. */
public final class Extension {
  /** The extension ends every wait of its own sooner. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** Far more than a page with a thousand frames asks at once. */
  static final int MAX_UNREAD = 4096;

  private static final JsonNode LOST = Json.object();
  private static final JsonNode FLOODED =
      Json.object()
          .set(
              "problem",
              Json.tree(
                  new Problem(
                      ErrorCode.OUTCOME_UNKNOWN,
                      "The browser had more than "
                          + MAX_UNREAD
                          + " questions waiting, so the call was stopped.",
                      "Look at the page before you repeat an action.")));

  private final Consumer<String> socket;
  private final Map<Long, BlockingQueue<JsonNode>> waiting = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private volatile boolean isLost;

  Extension(Consumer<String> socket) {
    this.socket = socket;
  }

  /**
   * Waits for the result. Meanwhile the extension asks what it may do. A reading saves that round
   * trip by sending its questions with the result.
   *
   * @param onCancel takes what to run if the caller gives up
   * @param judge takes each question, and allows it unless it throws a refusal
   */
  public JsonNode request(
      Consumer<Runnable> onCancel, String operation, ObjectNode params, Consumer<JsonNode> judge) {
    long id = lastId.incrementAndGet();
    var messages = new LinkedBlockingQueue<JsonNode>(MAX_UNREAD);
    waiting.put(id, messages);
    try {
      send(id, Json.object().put("op", operation).set("params", params));
      onCancel.accept(() -> cancel(id));
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (true) {
        JsonNode message =
            isLost ? LOST : messages.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        if (message == null || message.isEmpty()) {
          throw unanswered();
        } else if (message.has("question")) {
          send(id, verdict(judge, message.get("question")));
        } else if (message.has("problem")) {
          throw new Refusal(Problem.of(message.get("problem")));
        } else {
          waiting.remove(id);
          message.path("provided").forEach(judge);
          return message.path("result");
        }
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw unanswered();
    } finally {
      cancel(id);
      waiting.remove(id);
    }
  }

  void receive(JsonNode message) {
    BlockingQueue<JsonNode> messages = waiting.get(message.path("id").asLong());
    if (messages != null && !messages.offer(message)) {
      // Verdicts are matched by their order, so none may follow a question that was dropped.
      messages.clear();
      messages.add(FLOODED);
    }
  }

  void lost() {
    isLost = true;
    waiting.values().forEach(messages -> messages.offer(LOST));
  }

  private static ObjectNode verdict(Consumer<JsonNode> judge, JsonNode question) {
    try {
      judge.accept(question);
      return Json.object();
    } catch (Refusal refusal) {
      return Json.object().set("refusal", Json.tree(refusal.problem()));
    }
  }

  private void cancel(long id) {
    if (waiting.containsKey(id)) {
      send(id, Json.object().put("cancel", true));
    }
  }

  private void send(long id, ObjectNode message) {
    socket.accept(message.put("id", id).toString());
  }

  private static Refusal unanswered() {
    return new Refusal(
        ErrorCode.OUTCOME_UNKNOWN,
        "The browser went away or fell silent during the call.",
        "The extension reconnects by itself. Look at the page before you repeat an action.");
  }
}
