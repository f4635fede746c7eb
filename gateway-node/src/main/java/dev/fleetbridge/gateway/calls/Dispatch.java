package dev.fleetbridge.gateway.calls;

import dev.fleetbridge.gateway.sharding.Audience;
import dev.fleetbridge.gateway.sharding.Delivery;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.Conversing;
import dev.fleetbridge.protocol.tools.Verbatim;
import dev.fleetbridge.protocol.tools.fleet.GetCallResult;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts an action on its way to its device, under the gateway's profile and reply deadline. */
public record Dispatch(DeviceRouter router, Supplier<Profile> inForce, Duration replyWithin) {
  private static final Duration MAX_TRAVEL = Duration.ofSeconds(2);

  /** One attempt at an action, from when it arrived. */
  public record Attempt(
      String id,
      Action action,
      boolean structured,
      boolean oneOfMany,
      Audience audience,
      long startNanos) {
    /** Answers that come with get_call_result set a call going again, and that may be any call. */
    boolean changes() {
      return action.tool().effect().changes()
          || (action.call() instanceof GetCallResult
              && audience
                  .dialogue()
                  .filter(dialogue -> !dialogue.getState().isEmpty())
                  .isPresent());
    }

    /** A question of the gateway's own, which is answered as JSON. */
    static Attempt at(Action question) {
      return new Attempt(
          Handles.create(question.target().name()),
          question,
          true,
          false,
          _ -> {},
          System.nanoTime());
    }
  }

  /** Asks a device something on the gateway's own account. */
  public <T> CompletableFuture<T> ask(Action question, Class<T> result) {
    return send(Attempt.at(question), List.of()).thenApply(reply -> resultIn(reply, result));
  }

  static <T> T resultIn(Reply reply, Class<T> result) {
    if (reply.hasFailure()) {
      throw new Refusal(Problem.of(reply.getFailure()));
    }
    return Shapes.read(result, Json.parse(reply.getBody().toByteArray()));
  }

  Profile profileIn(@Nullable Workspace workspace) {
    return workspace == null ? profile() : profile().stricter(workspace.profile());
  }

  /** Says whose call it is, and how far it may reach. */
  public Call.Builder sign(Call.Builder call, Token caller, @Nullable Workspace workspace) {
    call.setCallerId(Action.ownerOf(caller, workspace))
        .setCallerName(caller.name())
        .setProfile(Names.of(profileIn(workspace)));
    return workspace == null
        ? call
        : call.clearWorkspaceFolders().addAllWorkspaceFolders(workspace.folders());
  }

  public Profile profile() {
    return inForce.get();
  }

  public CompletableFuture<Reply> send(Attempt attempt, List<String> approvedRisks) {
    Action action = attempt.action();
    long deadline = attempt.startNanos() + replyWithin.toNanos();
    // The device must answer early enough for its answer to get here.
    long travel = Math.min(MAX_TRAVEL.toNanos(), replyWithin.toNanos() / 4);
    Call.Builder call =
        sign(Call.newBuilder(), action.caller(), action.workspace())
            .setId(attempt.id())
            .setTool(action.tool().name())
            .setArguments(action.arguments())
            .setReplyWithinMillis(
                (int) Math.max(0, (deadline - travel - System.nanoTime()) / 1_000_000))
            .setStructured(attempt.structured())
            .setOneOfMany(attempt.oneOfMany())
            .addAllApprovedRisks(approvedRisks);
    if (action.call() instanceof Conversing) {
      attempt.audience().dialogue().ifPresent(call::setDialogue);
    }
    var reply = new CompletableFuture<Reply>();
    router.deliver(
        action.target().name(),
        new Delivery(call.build(), attempt.changes(), deadline, attempt.audience(), reply));
    // Whatever a device answers, it gets to ask the client only in a call that is made for that.
    return call.hasDialogue()
        ? reply
        : reply.thenApply(sent -> Verbatim.flatten(sent, attempt.structured()));
  }
}
