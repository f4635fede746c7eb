package dev.fleetbridge.device.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Dialogue;
import dev.fleetbridge.protocol.mcp.RpcResponse;
import dev.fleetbridge.protocol.tools.UpstreamCall;
import dev.fleetbridge.protocol.tools.Verbatim;
import dev.fleetbridge.runtime.Failures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One request to a server, over as many rounds as it has questions. Each round is a job, and ends
 * with the response or with questions. A legacy server's request stays open in between; a modern
 * server's is sent again with the answers.
 */
final class Flight {

  private static final Problem CANCELLED =
      new Problem(
          ErrorCode.CANCELLED,
          "The call was cancelled, and the upstream server told.",
          "It may have done part of the work.");

  private final Request request;
  private final Server server;
  private final Parked parked;

  /** A legacy server's open questions, by the key under which the client gets them. */
  private final Map<String, JsonNode> questions = new LinkedHashMap<>();

  private @Nullable Job job;
  private Dialogue dialogue = Dialogue.getDefaultInstance();
  private Runnable roundEnded = Flight::nothing;
  private @Nullable Connection connection;
  private long id;
  private boolean sent;
  private long deadline;
  private Optional<JsonNode> serverState = Optional.empty();
  private @Nullable JsonNode response;
  private @Nullable Problem failure;

  Flight(Request request, Server server, Parked parked) {
    this.request = request;
    this.server = server;
    this.parked = parked;
  }

  UpstreamCall call() {
    return request.call();
  }

  synchronized Dialogue dialogue() {
    return dialogue;
  }

  synchronized boolean isAwaited() {
    return job != null;
  }

  /** Whether its caller would be told to wait for a call that has not even started. */
  synchronized boolean isOutOfTime() {
    return job == null || job.timeLeft().isZero();
  }

  /** Runs the first round, or the next one. It looks at the disk if the job has answers. */
  void run(Job round) {
    Connection open;
    synchronized (this) {
      job = round;
      dialogue = round.dialogue();
      deadline =
          System.nanoTime()
              + TimeUnit.MILLISECONDS.toNanos(server.recipe().policy().callTimeoutMs());
      open = connection;
    }
    round.onCancel(this::cancel);
    if (round.dialogue().getAbandoned()) {
      cancel();
    } else if (open == null) {
      server.submit(this);
    } else {
      answerQuestions(open);
      open.offerBacklog();
    }
    advance();
  }

  /** Says what to run when this round ends. False if it has ended already. */
  synchronized boolean admit(Runnable ended) {
    roundEnded = job == null ? Flight::nothing : ended;
    return job != null;
  }

  void board(Connection given) {
    synchronized (this) {
      if (failure != null) {
        return;
      }
      connection = given;
      id = given.peer().nextId();
      given.board(id, this);
    }
    given.offerBacklog();
    advance();
  }

  /** False if no client waits here who could be asked. */
  boolean pose(JsonNode question) {
    synchronized (this) {
      if (job == null || response != null || failure != null) {
        return false;
      }
      questions.put("question-" + question.path("id").asText(), question);
    }
    advance();
    return true;
  }

  void hear(JsonNode notification) {
    Job current;
    synchronized (this) {
      current = job;
    }
    if (current != null) {
      current.pass(notification);
    }
  }

  void cancel() {
    fail(CANCELLED);
  }

  void expire(long now) {
    boolean late;
    synchronized (this) {
      late = now - deadline > 0;
    }
    if (late) {
      fail(
          new Problem(
              ErrorCode.TIMED_OUT,
              "The upstream server "
                  + server.recipe().name()
                  + " did not answer in time, and the call was cancelled.",
              "It may have done part of the work. The owner can raise callTimeoutMs in device.yaml."));
    }
  }

  void fail(Problem problem) {
    synchronized (this) {
      if (failure != null) {
        return;
      }
      failure =
          problem.code() == ErrorCode.OUTCOME_UNKNOWN && !request.changes()
              ? new Problem(
                  ErrorCode.UPSTREAM_UNAVAILABLE,
                  problem.message(),
                  "The call changes nothing, so try it again.")
              : problem;
      Connection open = connection;
      if (open != null) {
        open.leave(id);
        open.peer().cancel(id);
        takeQuestions().forEach(question -> open.refuse(question, "The call has ended."));
      }
    }
    advance();
  }

  /** What follows runs outside the lock, since answering a job runs much else on this thread. */
  private void advance() {
    Runnable next;
    synchronized (this) {
      next = job == null ? Flight::nothing : nextStep(job);
    }
    next.run();
  }

  private Runnable nextStep(Job round) {
    Connection open = connection;
    Problem problem = failure;
    JsonNode answer = response;
    if (problem != null) {
      return ending(() -> round.fail(problem));
    }
    if (open == null) {
      return Flight::nothing;
    }
    if (answer != null && Verbatim.asks(answer.path("result"))) {
      serverState = Optional.ofNullable(answer.path("result").get("requestState"));
      connection = null;
      response = null;
      sent = false;
      return asking(
          round,
          answer.at("/result/inputRequests") instanceof ObjectNode asked ? asked : Json.object());
    }
    if (answer != null) {
      List<JsonNode> ofOtherCalls = takeQuestions();
      return ending(
          () -> {
            round.answer(
                answer.has("result")
                    ? Verbatim.result(answer.path("result"))
                    : Verbatim.error(answer.path("error")));
            ofOtherCalls.forEach(open::route);
          });
    }
    if (!questions.isEmpty()) {
      ObjectNode asked = Json.object();
      questions.forEach(
          (key, question) ->
              asked.set(key, question.<ObjectNode>deepCopy().retain("method", "params")));
      deadline = System.nanoTime() + Parked.PATIENCE.toNanos();
      return asking(round, asked);
    }
    return sent ? Flight::nothing : send(open);
  }

  private Runnable send(Connection open) {
    sent = true;
    Optional<JsonNode> answers =
        Optional.of(dialogue)
            .filter(_ -> open.peer().isModern())
            .flatMap(given -> answersIn(given, open));
    CompletableFuture<JsonNode> coming =
        open.send(id, request, request.paramsFor(dialogue, answers, serverState), dialogue);
    return () -> {
      var _ =
          coming.whenComplete(
              (answer, broken) -> {
                if (broken == null) {
                  arrived(open, answer);
                } else {
                  fail(Failures.problemOf(broken));
                }
              });
    };
  }

  private void arrived(Connection open, JsonNode answer) {
    synchronized (this) {
      open.leave(id);
      response = answer;
    }
    server.answered();
    advance();
  }

  private Runnable asking(Job round, ObjectNode asked) {
    return ending(() -> round.answer(Verbatim.questions(asked, parked.hold(round.caller(), this))));
  }

  private Runnable ending(Runnable reply) {
    Runnable ended = roundEnded;
    roundEnded = Flight::nothing;
    job = null;
    return () -> {
      ended.run();
      reply.run();
    };
  }

  /** A question that the client left out is asked again. */
  private synchronized void answerQuestions(Connection open) {
    answersIn(dialogue, open)
        .ifPresent(
            answers ->
                answers.forEachEntry(
                    (key, answer) -> {
                      if (answer instanceof ObjectNode result && questions.containsKey(key)) {
                        open.peer()
                            .respond(RpcResponse.result(questions.remove(key).path("id"), result));
                      }
                    }));
  }

  private static void nothing() {}

  private List<JsonNode> takeQuestions() {
    List<JsonNode> taken = List.copyOf(questions.values());
    questions.clear();
    return taken;
  }

  private static Optional<JsonNode> answersIn(Dialogue dialogue, Connection open) {
    if (dialogue.getAnswers().isEmpty()) {
      return Optional.empty();
    }
    JsonNode answers = Json.parse(dialogue.getAnswers().toByteArray());
    if (answers instanceof ObjectNode byKey) {
      byKey
          .properties()
          .forEach(answer -> answer.setValue(open.roots().narrowed(answer.getValue())));
    }
    return Optional.of(answers);
  }
}
