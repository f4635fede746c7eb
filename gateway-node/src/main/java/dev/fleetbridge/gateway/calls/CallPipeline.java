package dev.fleetbridge.gateway.calls;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.approvals.Approvals;
import dev.fleetbridge.gateway.copy.Copier;
import dev.fleetbridge.gateway.metrics.Traffic;
import dev.fleetbridge.gateway.sharding.Audience;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.gateway.workspaces.WorkspaceTools;
import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Owner;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.NeedsApproval;
import dev.fleetbridge.protocol.tools.Replies;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.fleet.CopyFile;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceSelect;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditedCall;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a call from any interface through grant, approval and audit to where it runs. */
public final class CallPipeline {
  /** A caller that retries at once must not be able to spend the gateway on its refusals. */
  private static final Executor AFTER_A_PAUSE =
      CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS, Runnable::run);

  private static final int STORE_THREADS = 2;
  private static final int STORE_QUEUE = 4096;
  private static final String GATEWAY = "gateway";

  private final Directory directory;
  private final Dispatch dispatch;
  private final ApprovalDesk approvals;
  private final GatewayTools gatewayTools;
  private final WorkspaceTools workspaces;
  private final Copier copier;
  private final AuditLog audit;
  private final Shares shares = new Shares();
  private final CallMetrics metrics = new CallMetrics();
  private final Traffic traffic = new Traffic(InstantSource.system());
  private final Executor storeWork = Pools.bounded("store", STORE_THREADS, STORE_QUEUE);

  public CallPipeline(
      Directory directory,
      Dispatch dispatch,
      Approvals approvals,
      AuditLog audit,
      WorkspaceTools workspaces) {
    this.workspaces = workspaces;
    this.directory = directory;
    this.dispatch = dispatch;
    this.approvals = new ApprovalDesk(approvals, dispatch, audit, storeWork);
    this.gatewayTools =
        new GatewayTools(dispatch.router().presence(), this.approvals, metrics, workspaces);
    this.copier = new Copier(directory, dispatch);
    this.audit = audit;
  }

  public Traffic traffic() {
    return traffic;
  }

  public Access accessOf(Caller caller) {
    return new Access(directory.current(), caller, dispatch.profileIn(caller.workspace()));
  }

  public OpenCall call(
      Caller caller, String tool, ObjectNode arguments, boolean structured, Audience audience) {
    try {
      Access access = accessOf(caller);
      if (arguments.has(WorkspaceSelect.BINDING)
          && caller.seat() == null
          && ToolCatalog.find(tool).isPresent()) {
        return workspaces
            .seating()
            .asChat(
                access,
                tool,
                arguments,
                (seated, rest) -> call(seated, tool, rest, structured, audience),
                problem -> refuse(caller.token(), tool, Json.object(), problem));
      }
      Optional<Selector> several = Selector.ofSeveral(arguments.path("device"));
      if (several.isPresent()) {
        return fanOut(caller, access.spread(tool, arguments, several.get()), structured, audience);
      }
      Action action = access.resolve(tool, arguments);
      return start(
          caller,
          new Dispatch.Attempt(
              idFor(action), action, structured, false, audience, System.nanoTime()),
          Optional.empty());
    } catch (RuntimeException refused) {
      return refuse(caller.token(), tool, arguments, Failures.problemOf(refused));
    }
  }

  /** Makes a call that its maker has checked against the grant. */
  public OpenCall call(Caller caller, Action action, Audience audience) {
    return start(
        caller,
        new Dispatch.Attempt(idFor(action), action, false, false, audience, System.nanoTime()),
        Optional.empty());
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
        finish(
            AuditedCall.of(audit, id, caller.name(), device, tool, null),
            problem.toReply(id),
            false));
  }

  /** What the dashboard does on devices is audited, and is no part of the traffic that it shows. */
  private Reply finish(AuditedCall trail, Reply reply, boolean startIsOnRecord) {
    Reply sent = trail.finished(reply, startIsOnRecord);
    if (!trail.caller().equals(Owner.CALLER)) {
      traffic.count(trail.tool(), AuditedCall.outcomeOf(sent), trail.micros());
    }
    return sent;
  }

  /** Each device's part is a call of its own, with its own id, checks and audit records. */
  private OpenCall fanOut(Caller caller, Spread spread, boolean structured, Audience audience) {
    String id = Handles.create(GATEWAY);
    long startNanos = System.nanoTime();
    List<Dispatch.Attempt> attempts =
        spread.actions().stream()
            .map(
                action ->
                    new Dispatch.Attempt(
                        Handles.onDevice(id, action.target().name()),
                        action,
                        structured,
                        true,
                        message -> audience.progress(action.target().name() + ": " + message),
                        startNanos))
            .toList();
    var cancelled = new CompletableFuture<Void>();
    CompletableFuture<Reply> reply =
        approvals
            .clear(spread)
            .thenCompose(
                spent -> {
                  var fanOut = new FanOut(attempts, attempt -> start(caller, attempt, spent));
                  var _ = cancelled.thenRun(fanOut::cancel);
                  return fanOut.start();
                })
            .thenApply(
                byDevice -> {
                  // One record for all, since a caller can name thousands of devices that do not
                  // exist.
                  spread.refused().values().stream()
                      .findFirst()
                      .ifPresent(
                          first ->
                              refuse(caller.token(), spread.tool().name(), Json.object(), first));
                  spread
                      .refused()
                      .forEach(
                          (device, problem) ->
                              byDevice.put(device, problem.toReply(Handles.onDevice(id, device))));
                  return Grouping.of(id, byDevice, structured);
                })
            .exceptionallyCompose(
                failure ->
                    refuse(
                            caller.token(),
                            spread.tool().name(),
                            Json.object(),
                            Failures.problemOf(failure))
                        .reply());
    return new OpenCall(reply, () -> cancelled.complete(null));
  }

  private OpenCall start(
      Caller caller, Dispatch.Attempt attempt, Optional<Approvals.Spent> approved) {
    Action action = attempt.action();
    String device = action.device() == null ? null : action.device().name();
    AuditedCall trail = trailOf(attempt, device);
    String where = requireNonNullElse(device, GATEWAY);
    if (!shares.take(caller.token().id(), where)) {
      Reply busy = finish(trail, Shares.busy().toReply(attempt.id()), false);
      return new OpenCall(CompletableFuture.supplyAsync(() -> busy, AFTER_A_PAUSE), () -> {});
    }
    var passage = new Passage(caller, attempt, trail);
    CompletableFuture<Reply> outcome =
        attempt.changes() ? passage.change(approved) : passage.run(List.of());
    CompletableFuture<Reply> reply =
        outcome.handle(
            (answer, failure) -> {
              shares.release(caller.token().id(), where);
              Reply sent =
                  finish(
                      trail,
                      failure == null ? answer : Failures.problemOf(failure).toReply(attempt.id()),
                      passage.startIsOnRecord);
              metrics
                  .of(caller)
                  .count(action.tool().name(), AuditedCall.outcomeOf(sent), trail.micros());
              if (caller.seat() != null) {
                workspaces
                    .memory()
                    .saw(
                        new Access(
                            directory.lastKnown(), caller, dispatch.profileIn(caller.workspace())),
                        action,
                        requireNonNull(trail.arguments()),
                        sent);
              }
              return sent;
            });
    return new OpenCall(reply, () -> passage.cancelled.complete(null));
  }

  private AuditedCall trailOf(Dispatch.Attempt attempt, @Nullable String device) {
    Action action = attempt.action();
    var trail =
        AuditedCall.of(
            audit,
            attempt.id(),
            action.caller().name(),
            device,
            action.tool().name(),
            action.call());
    return action.workspace() == null ? trail : trail.inWorkspace(action.workspace().folder());
  }

  private static String idFor(Action action) {
    return Handles.create(action.device() == null ? GATEWAY : action.device().name());
  }

  /** One call's way from here to its device. */
  private final class Passage {
    final Caller caller;
    final Dispatch.Attempt attempt;
    final AuditedCall trail;
    final CompletableFuture<Void> cancelled = new CompletableFuture<>();
    volatile boolean startIsOnRecord;

    Passage(Caller caller, Dispatch.Attempt attempt, AuditedCall trail) {
      this.caller = caller;
      this.attempt = attempt;
      this.trail = trail;
    }

    /** A change is checked against the store itself, and is on record before it leaves. */
    CompletableFuture<Reply> change(Optional<Approvals.Spent> approved) {
      return CompletableFuture.completedFuture(approved)
          .thenApplyAsync(this::authorise, storeWork)
          .thenCompose(
              spent ->
                  trail
                      .started(spent.map(approval -> "approval " + approval.id()).orElse(null))
                      .thenCompose(
                          _ -> {
                            startIsOnRecord = true;
                            return run(spent.map(Approvals.Spent::risks).orElse(List.of()));
                          }))
          .thenCompose(reply -> approvals.collectIfAsked(attempt, reply));
    }

    private Optional<Approvals.Spent> authorise(Optional<Approvals.Spent> approved) {
      Fleet fleet = directory.confirmed();
      Device device = attempt.action().device();
      if (!fleet.honours(caller.token())
          || (device != null
              && fleet.deviceWithKey(device.keyPin()).filter(caller::reaches).isEmpty())) {
        throw new Refusal(
            ErrorCode.UNAUTHORIZED,
            "This token lost its access to the device just now, so nothing ran.",
            "Ask the owner.");
      }
      Workspace workspace = caller.workspace();
      if (workspace != null
          && fleet.workspace(workspace.id()).filter(workspace::equals).isEmpty()) {
        throw new Refusal(
            ErrorCode.POLICY_DENIED,
            "The owner stopped or changed this workspace just now, so nothing ran.",
            "Try again, or ask the owner.");
      }
      if (attempt.action().call() instanceof NeedsApproval risky) {
        return Optional.of(approvals.require(attempt.action(), risky));
      }
      // An approval is not wasted on a device that is known to be away.
      boolean reachable = device != null && dispatch.router().presence().isOnline(device.name());
      Optional<Approvals.Spent> own =
          reachable ? approvals.spend(attempt.action()) : Optional.empty();
      return Stream.concat(approved.stream(), own.stream())
          .reduce(
              (whole, part) ->
                  new Approvals.Spent(
                      whole.id() + ", " + part.id(),
                      Stream.concat(whole.risks().stream(), part.risks().stream()).toList()));
    }

    CompletableFuture<Reply> run(List<String> approvedRisks) {
      Device device = attempt.action().device();
      if (device == null) {
        return CompletableFuture.completedFuture(caller)
            .thenCompose(_ -> gatewayTools.answer(attempt, accessOf(caller), CallPipeline.this))
            .thenApply(result -> Replies.of(attempt.id(), result, attempt.structured()));
      }
      if (cancelled.isDone()) {
        return CompletableFuture.failedFuture(
            new Refusal(
                ErrorCode.CANCELLED,
                "The call was cancelled before it was sent.",
                "Call again if it is still wanted."));
      }
      if (attempt.action().call() instanceof CopyFile) {
        OpenCall copy = copier.start(caller, attempt, approvedRisks);
        var _ = cancelled.thenRun(copy.cancel());
        return copy.reply();
      }
      CompletableFuture<Reply> reply = dispatch.send(attempt, approvedRisks);
      var _ = cancelled.thenRun(() -> dispatch.router().cancel(device.name(), attempt.id()));
      return reply;
    }
  }
}
