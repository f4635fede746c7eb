package dev.fleetbridge.gateway.calls;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.approvals.Approvals;
import dev.fleetbridge.gateway.sharding.Presence;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.Replies;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditedCall;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Takes a call from any interface through grant, approval and audit to where it runs. */
public final class CallPipeline {
  static final int MAX_OPEN_PER_CALLER = 512;

  private static final int STORE_THREADS = 2;
  private static final int STORE_QUEUE = 4096;
  private static final String GATEWAY = "gateway";

  private final Directory directory;
  private final Dispatch dispatch;
  private final ApprovalDesk approvals;
  private final GatewayTools gatewayTools;
  private final AuditLog audit;
  private final CallMetrics metrics = new CallMetrics();
  private final Executor storeWork = Pools.bounded("store", STORE_THREADS, STORE_QUEUE);

  public CallPipeline(Directory directory, Dispatch dispatch, Approvals approvals, AuditLog audit) {
    this.directory = directory;
    this.dispatch = dispatch;
    this.approvals = new ApprovalDesk(approvals, dispatch, audit, storeWork);
    this.gatewayTools = new GatewayTools(dispatch.router().presence(), this.approvals, metrics);
    this.audit = audit;
  }

  public Access accessOf(Caller caller) {
    return new Access(directory.current(), caller, dispatch.profile());
  }

  public OpenCall call(
      Caller caller,
      String tool,
      ObjectNode arguments,
      boolean structured,
      Consumer<String> progress) {
    Action action;
    try {
      action = accessOf(caller).resolve(tool, arguments);
      metrics.of(caller.token()).open(MAX_OPEN_PER_CALLER);
    } catch (RuntimeException refused) {
      return refuse(caller.token(), tool, arguments, Failures.problemOf(refused));
    }
    String device = action.device() == null ? null : action.device().name();
    String id = Handles.create(requireNonNullElse(device, GATEWAY));
    var trail = AuditedCall.of(audit, id, caller.token().name(), device, tool, action.call());
    var attempt = new Dispatch.Attempt(id, action, structured, progress, trail.startNanos());
    var started = new AtomicBoolean();
    var cancelled = new CompletableFuture<Void>();
    CompletableFuture<Reply> outcome =
        action.tool().effect().changes()
            ? change(caller, attempt, trail, started, cancelled)
            : run(caller, attempt, List.of(), cancelled);
    CompletableFuture<Reply> reply =
        outcome.handle(
            (answer, failure) -> {
              Reply sent =
                  trail.finished(
                      failure == null ? answer : Failures.problemOf(failure).toReply(id),
                      started.get());
              metrics.of(caller.token()).close(tool, AuditedCall.outcomeOf(sent), trail.micros());
              return sent;
            });
    return new OpenCall(reply, () -> cancelled.complete(null));
  }

  /** Audits and answers a request that got no further. Its arguments are unchecked, so left out. */
  public OpenCall refuse(Token caller, String tool, ObjectNode arguments, Problem problem) {
    String id = Handles.create(GATEWAY);
    String device =
        directory
            .lastKnown()
            .device(arguments.path("device").asText())
            .map(Device::name)
            .orElse(null);
    return OpenCall.answered(
        AuditedCall.of(audit, id, caller.name(), device, tool, null)
            .finished(problem.toReply(id), false));
  }

  /** A change is checked against the store itself, and is on record before it leaves. */
  private CompletableFuture<Reply> change(
      Caller caller,
      Dispatch.Attempt attempt,
      AuditedCall trail,
      AtomicBoolean started,
      CompletableFuture<Void> cancelled) {
    Action action = attempt.action();
    return CompletableFuture.completedFuture(action)
        .thenApplyAsync(this::authorise, storeWork)
        .thenCompose(
            spent ->
                trail
                    .started(spent.map(approval -> "approval " + approval.id()).orElse(null))
                    .thenCompose(
                        _ -> {
                          started.set(true);
                          return run(
                              caller,
                              attempt,
                              spent.map(Approvals.Spent::risks).orElse(List.of()),
                              cancelled);
                        }))
        .thenCompose(reply -> approvals.collectIfAsked(action, reply));
  }

  private Optional<Approvals.Spent> authorise(Action action) {
    Fleet fleet = directory.confirmed();
    Device device = action.device();
    if (!fleet.honours(action.caller())
        || (device != null && fleet.deviceWithKey(device.keyPin()).isEmpty())) {
      throw new Refusal(
          ErrorCode.UNAUTHORIZED,
          "The token or the device was revoked just now, so nothing ran.",
          "Ask the owner.");
    }
    if (device != null && !dispatch.router().presence().isOnline(device.name())) {
      throw new Refusal(Presence.offline(device.name()));
    }
    return device == null ? Optional.empty() : approvals.spend(action);
  }

  private CompletableFuture<Reply> run(
      Caller caller,
      Dispatch.Attempt attempt,
      List<String> approvedRisks,
      CompletableFuture<Void> cancelled) {
    Device device = attempt.action().device();
    if (device == null) {
      return CompletableFuture.completedFuture(caller)
          .thenCompose(_ -> gatewayTools.answer(attempt.action().call(), accessOf(caller)))
          .thenApply(result -> Replies.of(attempt.id(), result, attempt.structured()));
    }
    if (cancelled.isDone()) {
      return CompletableFuture.failedFuture(
          new Refusal(
              ErrorCode.CANCELLED,
              "The call was cancelled before it was sent.",
              "Call again if it is still wanted."));
    }
    CompletableFuture<Reply> reply = dispatch.send(attempt, approvedRisks);
    var _ = cancelled.thenRun(() -> dispatch.router().cancel(device.name(), attempt.id()));
    return reply;
  }
}
