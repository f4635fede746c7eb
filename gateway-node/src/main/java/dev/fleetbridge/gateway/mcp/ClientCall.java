package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.gateway.sharding.Audience;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Dialogue;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.mcp.Ability;
import dev.fleetbridge.protocol.mcp.LogLevels;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.protocol.mcp.RpcResponse;
import dev.fleetbridge.protocol.tools.Verbatim;
import dev.fleetbridge.runtime.Failures;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * One request that a device answers. Devices ask questions only in the modern way, by ending a
 * round with {@code input_required}. For a legacy client the gateway puts them, and starts the next
 * round.
 */
final class ClientCall implements Audience {
  private static final int MAX_ROUNDS = 200;
  private static final Duration PAUSE_WITHOUT_QUESTIONS = Duration.ofMillis(250);
  private static final String BLOCKED_PATH_LEVEL = "warning";
  private static final String PROGRESS = "notifications/progress";
  private static final String LOG = "notifications/message";
  private static final String PROGRESS_TOKEN = "progressToken";

  private final RpcRequest request;
  private final McpServer.Source source;
  private final Conversations conversations;
  private final Questions questions;
  private final Function<Audience, OpenCall> starter;
  private final CompletableFuture<Optional<RpcResponse>> response = new CompletableFuture<>();
  private final CompletableFuture<Void> cancelled = new CompletableFuture<>();
  private final AtomicLong steps = new AtomicLong();
  private volatile Round round;

  /** What a round starts with. */
  private record Round(int number, JsonNode answers, String state, boolean abandoned) {}

  ClientCall(
      RpcRequest request,
      McpServer.Source source,
      Conversations conversations,
      Questions questions,
      Function<Audience, OpenCall> starter) {
    this.request = request;
    this.source = source;
    this.conversations = conversations;
    this.questions = questions;
    this.starter = starter;
    round =
        new Round(
            1,
            request.params().path("inputResponses"),
            request.params().path("requestState").asText(""),
            false);
  }

  Exchange start(JsonNode id) {
    OpenCall first = starter.apply(this);
    Runnable cancel =
        () -> {
          if (response.complete(Optional.empty())) {
            cancelled.complete(null);
          }
        };
    Runnable closed = conversations.opened(source.client(), id, cancel);
    var _ =
        follow(first)
            .whenComplete(
                (answer, failure) -> {
                  closed.run();
                  response.complete(
                      Optional.of(
                          failure == null
                              ? answer
                              : RpcError.of(200, Failures.problemOf(failure)).toResponse(id)));
                });
    return new Exchange(response, cancel);
  }

  @Override
  public Optional<Dialogue> dialogue() {
    Round current = round;
    Dialogue.Builder dialogue =
        conversations
            .describe(source.client(), request.meta())
            .setWantsProgress(wantsProgress())
            .setState(current.state())
            .setAbandoned(current.abandoned());
    if (!current.answers().isMissingNode()) {
      dialogue.setAnswers(UnsafeByteOperations.unsafeWrap(Json.bytes(current.answers())));
    }
    ObjectNode rest = Json.object();
    request
        .meta()
        .propertyStream()
        .filter(
            field ->
                !field.getKey().startsWith("io.modelcontextprotocol/")
                    && !field.getKey().equals(PROGRESS_TOKEN))
        .forEach(field -> rest.set(field.getKey(), field.getValue()));
    return Optional.of(
        (rest.isEmpty()
                ? dialogue
                : dialogue.setMeta(UnsafeByteOperations.unsafeWrap(Json.bytes(rest))))
            .build());
  }

  @Override
  public void progress(String message) {
    report(Json.object().put("progress", steps.incrementAndGet()).put("message", message));
  }

  /** Only these two kinds pass, so that a device cannot say anything else in the gateway's name. */
  @Override
  public void notice(ByteString notification) {
    try {
      JsonNode parsed = Json.parse(notification.toByteArray());
      if (parsed.path("params") instanceof ObjectNode params) {
        switch (parsed.path("method").asText()) {
          case PROGRESS -> report(params);
          case LOG -> log(params);
          default -> {}
        }
      }
    } catch (Refusal notJson) {
      // A notification may be lost.
    }
  }

  private boolean wantsProgress() {
    JsonNode token = request.meta().path(PROGRESS_TOKEN);
    return token.isTextual() || token.isIntegralNumber();
  }

  private void report(ObjectNode params) {
    if (wantsProgress()) {
      send(PROGRESS, params.set(PROGRESS_TOKEN, request.meta().path(PROGRESS_TOKEN)));
    }
  }

  private void log(ObjectNode params) {
    String asked = conversations.describe(source.client(), request.meta()).getLogLevel();
    if (source.endpoint().logs() && LogLevels.admits(asked, params.path("level").asText())) {
      send(LOG, params);
    }
  }

  private void send(String method, ObjectNode params) {
    if (!response.isDone()) {
      source.notifications().accept(RpcRequest.notification(method, params));
    }
  }

  private CompletableFuture<RpcResponse> follow(OpenCall call) {
    var _ = cancelled.thenRun(call.cancel());
    return call.reply()
        .thenCompose(
            reply -> {
              if (!reply.getVerbatim()) {
                return CompletableFuture.completedFuture(responseTo(reply));
              }
              JsonNode passed = Json.parse(reply.getBody().toByteArray());
              return Verbatim.asks(passed.path("result")) && !request.isModern()
                  ? nextRound(passed.path("result"))
                  : CompletableFuture.completedFuture(Results.passOn(request, passed));
            });
  }

  private CompletableFuture<RpcResponse> nextRound(JsonNode asking) {
    int number = round.number() + 1;
    String state = asking.path("requestState").asText();
    return CompletableFuture.completedFuture(asking.path("inputRequests"))
        .thenCompose(this::answersTo)
        .thenCompose(
            answers -> {
              round = new Round(number, answers, state, false);
              return follow(starter.apply(this));
            })
        .exceptionally(
            failure -> {
              if (round.number() < number && !state.isEmpty()) {
                round = new Round(number, MissingNode.getInstance(), state, true);
                var _ = starter.apply(this);
              }
              return responseTo(Failures.problemOf(failure).toReply(""));
            });
  }

  /** One question at a time, since it is mostly a person who answers. */
  private CompletableFuture<ObjectNode> answersTo(JsonNode byKey) {
    if (round.number() >= MAX_ROUNDS || byKey.size() > MAX_ROUNDS) {
      throw unanswered("The tool asked over " + MAX_ROUNDS + " times.");
    }
    var answers = new CompletableFuture<ObjectNode>();
    answers =
        byKey.isEmpty()
            ? answers.completeOnTimeout(
                Json.object(), PAUSE_WITHOUT_QUESTIONS.toMillis(), TimeUnit.MILLISECONDS)
            : CompletableFuture.completedFuture(Json.object());
    for (var question : byKey.properties()) {
      answers =
          answers.thenCompose(
              all ->
                  ask(question.getValue()).thenApply(answer -> all.set(question.getKey(), answer)));
    }
    return answers;
  }

  private CompletableFuture<JsonNode> ask(JsonNode question) {
    String method = Names.quote(question.path("method").asText());
    if (!Ability.canAnswer(conversations.wishesOf(source.client()).abilities(), question)) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "The tool needs " + method + ", which this client has not declared.",
          "Use a client that supports it.");
    }
    CompletableFuture<JsonNode> asked = questions.ask(source, question);
    var _ = cancelled.thenRun(() -> asked.cancel(false));
    return asked.handle(
        (answer, failure) -> {
          if (failure != null) {
            throw unanswered(
                "The client did not answer "
                    + method
                    + " within "
                    + Questions.PATIENCE.toMinutes()
                    + " minutes.");
          }
          if (!answer.has("result")) {
            throw unanswered(
                "The client refused " + method + ": " + answer.at("/error/message").asText());
          }
          return answer.path("result");
        });
  }

  private static Refusal unanswered(String why) {
    return new Refusal(
        ErrorCode.CANCELLED, why, "The call was stopped there. Ask the user before you repeat it.");
  }

  private RpcResponse responseTo(Reply reply) {
    if (reply.hasFailure()) {
      Problem problem = Problem.of(reply.getFailure());
      if (problem.code() == ErrorCode.UNKNOWN_TOOL) {
        return new RpcError(200, RpcError.INVALID_PARAMS, problem.render())
            .toResponse(request.id());
      }
      if (!request.method().equals("tools/call")) {
        return RpcError.of(200, problem).toResponse(request.id());
      }
      if (problem.code() == ErrorCode.PATH_DENIED) {
        log(
            Json.object()
                .put("level", BLOCKED_PATH_LEVEL)
                .put("logger", "fleetbridge")
                .put("data", "Blocked: " + problem.message()));
      }
    }
    return Results.respond(request, ToolReplies.resultOf(reply, source.endpoint().structured()));
  }
}
