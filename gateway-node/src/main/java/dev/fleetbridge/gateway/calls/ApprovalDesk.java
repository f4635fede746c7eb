package dev.fleetbridge.gateway.calls;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.approvals.Approval;
import dev.fleetbridge.gateway.approvals.Approvals;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Failure;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.NeedsApproval;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.policy.ExplainRisk;
import dev.fleetbridge.protocol.tools.policy.ExplainRisk.Decision;
import dev.fleetbridge.protocol.tools.policy.RequestApproval;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** The caller's side of approvals. A device says when one is needed; this files the request. */
record ApprovalDesk(Approvals approvals, Dispatch dispatch, AuditLog audit, Executor storeWork) {
  private static final String SEVERAL_DEVICES = "several_devices";
  private static final String REPEAT = "repeat exactly this call";
  private static final int MAX_REVIEWED_BYTES = 2 * 1024 * 1024;
  private static final int MAX_REASONS = 10;

  /** Spends the owner's approval of exactly this action, if there is one. It blocks. */
  Optional<Approvals.Spent> spend(Action action) {
    return approvals.anyGranted() ? approvals.spend(action.fingerprint()) : Optional.empty();
  }

  /** The same for a tool that no device judges. Without one, it files the request and refuses. */
  Approvals.Spent require(Action action, NeedsApproval risky) {
    return spend(action)
        .orElseThrow(() -> new Refusal(ask(action.caller(), itemOf(action, risky), REPEAT)));
  }

  /** If the device wants approval, files the request and tells the caller its id. */
  CompletableFuture<Reply> collectIfAsked(Dispatch.Attempt attempt, Reply reply) {
    Action action = attempt.action();
    Failure failure = reply.getFailure();
    if (!failure.getCode().equals(ErrorCode.APPROVAL_REQUIRED.name())) {
      return CompletableFuture.completedFuture(reply);
    }
    Approvals.Item item =
        itemOf(
            action.fingerprint(),
            action.target().name(),
            action,
            failure.getRisksList(),
            failure.getMessage(),
            failure.getDiff());
    return CompletableFuture.supplyAsync(
        () ->
            ask(
                    action.caller(),
                    item,
                    attempt.oneOfMany()
                        ? "make this call on " + action.target().name() + " alone"
                        : REPEAT)
                .toReply(reply.getId()),
        storeWork);
  }

  /**
   * Spends the approval that a call on several devices needs, or else files the request and fails.
   */
  CompletableFuture<Optional<Approvals.Spent>> clear(Spread spread) {
    if (!spread.needsApproval(dispatch.profile())) {
      return CompletableFuture.completedFuture(Optional.empty());
    }
    return CompletableFuture.supplyAsync(() -> approvals.spend(spread.fingerprint()), storeWork)
        .thenCompose(
            spent ->
                spent.isPresent()
                    ? CompletableFuture.completedFuture(spent)
                    : assess(spread)
                        .thenApplyAsync(
                            item -> {
                              throw new Refusal(
                                  ask(spread.actions().getFirst().caller(), item, REPEAT));
                            },
                            storeWork));
  }

  /**
   * Serves request_approval: asks each device what its call would risk, and files the risky ones.
   */
  CompletableFuture<RequestApproval.Result> request(RequestApproval request, Access access) {
    Token caller = access.caller().token();
    var anyToolset = access.everyToolset();
    var assessed = request.all().stream().flatMap(call -> assess(call, anyToolset)).toList();
    return Futures.allOf(assessed)
        .thenApplyAsync(
            items -> {
              List<Approvals.Item> risky = items.stream().flatMap(Optional::stream).toList();
              if (risky.isEmpty()) {
                return new RequestApproval.Result(null, 0, null);
              }
              Approval approval = file(caller, request.reason(), risky);
              if (approval.state() == Approval.State.DENIED) {
                throw new Refusal(denied(approval));
              }
              return new RequestApproval.Result(approval.id(), risky.size(), approval.expiresAt());
            },
            storeWork);
  }

  private Stream<CompletableFuture<Optional<Approvals.Item>>> assess(
      RequestApproval.Action call, Access access) {
    Optional<Spread> spread =
        Selector.ofSeveral(call.arguments().path("device"))
            .map(several -> access.spread(call.tool(), call.arguments(), several));
    if (spread.isPresent() && spread.get().needsApproval(dispatch.profile())) {
      return Stream.of(assess(spread.get()).thenApply(Optional::of));
    }
    List<Action> actions =
        spread
            .map(Spread::actions)
            .orElseGet(() -> List.of(access.resolve(call.tool(), call.arguments())));
    return actions.stream()
        .filter(
            action ->
                action.device() == null
                    ? action.call() instanceof NeedsApproval
                    : action.tool().effect().changes())
        .map(this::assess);
  }

  private CompletableFuture<Optional<Approvals.Item>> assess(Action action) {
    if (action.call() instanceof NeedsApproval risky) {
      return CompletableFuture.completedFuture(Optional.of(itemOf(action, risky)));
    }
    return dispatch
        .ask(questionOn(action), ExplainRisk.Result.class)
        .thenApply(
            advice ->
                switch (advice.decision()) {
                  case ALLOWED -> Optional.empty();
                  case NEEDS_APPROVAL ->
                      Optional.of(
                          itemOf(
                              action.fingerprint(),
                              action.target().name(),
                              action,
                              advice.risks(),
                              advice.reason(),
                              ""));
                  case BLOCKED ->
                      throw new Refusal(
                          ErrorCode.POLICY_DENIED,
                          "No approval can allow this "
                              + action.tool().name()
                              + " call. "
                              + advice.reason(),
                          "Leave it out of the request.");
                });
  }

  /**
   * One request covers what each device would ask. One that cannot say now asks for itself later.
   */
  private CompletableFuture<Approvals.Item> assess(Spread spread) {
    Action question = questionOn(spread.actions().getFirst());
    var attempts =
        spread.actions().stream()
            .map(action -> Dispatch.Attempt.at(question.on(action.target())))
            .toList();
    return new FanOut(
            attempts, attempt -> new OpenCall(dispatch.send(attempt, List.of()), () -> {}))
        .start()
        .thenApply(
            replies -> {
              List<ExplainRisk.Result> risky =
                  replies.values().stream()
                      .filter(reply -> !reply.hasFailure())
                      .map(reply -> Dispatch.resultIn(reply, ExplainRisk.Result.class))
                      .filter(one -> one.decision() == Decision.NEEDS_APPROVAL)
                      .toList();
              List<String> risks =
                  Stream.concat(
                          Stream.of(SEVERAL_DEVICES),
                          risky.stream().flatMap(one -> one.risks().stream()))
                      .distinct()
                      .toList();
              String why =
                  Stream.concat(
                          Stream.of("It changes " + spread.actions().size() + " devices at once."),
                          risky.stream().map(ExplainRisk.Result::reason))
                      .distinct()
                      .limit(MAX_REASONS)
                      .collect(joining(" "));
              return itemOf(
                  spread.fingerprint(),
                  spread.deviceNames(),
                  spread.actions().getFirst(),
                  risks,
                  why,
                  "");
            });
  }

  private static Action questionOn(Action action) {
    if (action.arguments().size() > MAX_REVIEWED_BYTES) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "This needs approval, and is too large for the owner to review.",
          "Keep the arguments under " + MAX_REVIEWED_BYTES + " bytes.");
    }
    var question =
        new ExplainRisk(
            action.tool().name(), (ObjectNode) Json.parse(action.arguments().toByteArray()), null);
    return Action.of(
            action.caller(),
            ToolCatalog.of(ExplainRisk.class),
            question,
            Json.tree(question),
            action.device())
        .in(action.workspace());
  }

  private Problem ask(Token caller, Approvals.Item item, String then) {
    Approval approval = file(caller, "", List.of(item));
    return approval.state() == Approval.State.DENIED
        ? denied(approval)
        : new Problem(
            ErrorCode.APPROVAL_REQUIRED,
            "%s Nothing ran. Approval id: %s".formatted(item.shown().why(), approval.id()),
            "Ask the owner to run `fleetbridge approve %s` on the gateway within %d minutes, then %s."
                .formatted(approval.id(), Approvals.LIFETIME.toMinutes(), then));
  }

  private Approval file(Token caller, String reason, List<Approvals.Item> items) {
    Approval approval = approvals.request(caller, reason, items);
    audit.note(
        AuditRecord.event(
            "approval_requested",
            items.getFirst().shown().device(),
            "approval " + approval.id() + " by " + caller.name()));
    return approval;
  }

  private static Approvals.Item itemOf(Action action, NeedsApproval risky) {
    return itemOf(
        action.fingerprint(),
        requireNonNull(action.workspace()).device(),
        action,
        List.of(risky.risk()),
        risky.why(),
        "");
  }

  private static Approvals.Item itemOf(
      String fingerprint,
      String where,
      Action action,
      List<String> risks,
      String why,
      String diff) {
    Workspace workspace = action.workspace();
    String place =
        workspace == null
            ? ""
            : " It is in the workspace " + workspace.id() + ", " + workspace.folder() + ".";
    return new Approvals.Item(
        fingerprint,
        new Approval.Shown(
            where,
            action.tool().name(),
            (ObjectNode) Json.tree(action.call()),
            risks,
            why + place,
            diff.isEmpty() ? null : diff));
  }

  private static Problem denied(Approval approval) {
    return new Problem(
        ErrorCode.APPROVAL_DENIED,
        "The owner denied this call (approval " + approval.id() + "). Nothing ran.",
        "Do not try to reach the same end another way. Ask the user what they want.");
  }
}
