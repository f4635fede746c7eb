package dev.fleetbridge.gateway.calls;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.approvals.Approval;
import dev.fleetbridge.gateway.approvals.Approvals;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Failure;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.shape.Shapes;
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

/** The caller's side of approvals. The device says when one is needed; this files the request. */
record ApprovalDesk(Approvals approvals, Dispatch dispatch, AuditLog audit, Executor storeWork) {

  /** Spends the owner's approval of exactly this action, if there is one. It blocks. */
  Optional<Approvals.Spent> spend(Action action) {
    return approvals.spend(action.fingerprint());
  }

  /** If the device wants approval, files the request and tells the caller its id. */
  CompletableFuture<Reply> collectIfAsked(Action action, Reply reply) {
    Failure failure = reply.getFailure();
    if (!failure.getCode().equals(ErrorCode.APPROVAL_REQUIRED.name())) {
      return CompletableFuture.completedFuture(reply);
    }
    return CompletableFuture.supplyAsync(
        () -> {
          Approval approval =
              file(
                  action.caller(),
                  "",
                  List.of(itemOf(action, failure.getRisksList(), failure.getMessage())));
          return problemFor(approval, failure.getMessage()).toReply(reply.getId());
        },
        storeWork);
  }

  /**
   * Serves request_approval: asks each device what its call would risk, and files the risky ones.
   */
  CompletableFuture<RequestApproval.Result> request(RequestApproval request, Access access) {
    Token caller = access.caller().token();
    var anyToolset = new Access(access.fleet(), Caller.withAllToolsets(caller), access.profile());
    List<Action> actions =
        request.all().stream()
            .map(call -> anyToolset.resolve(call.tool(), call.arguments()))
            .filter(action -> action.device() != null)
            .toList();
    List<CompletableFuture<Optional<Approvals.Item>>> assessed =
        actions.stream().map(this::assess).toList();
    return CompletableFuture.allOf(assessed.toArray(CompletableFuture[]::new))
        .thenApplyAsync(
            _ -> {
              List<Approvals.Item> risky =
                  assessed.stream().map(CompletableFuture::join).flatMap(Optional::stream).toList();
              if (risky.isEmpty()) {
                return new RequestApproval.Result(null, 0, null);
              }
              Approval approval = file(caller, request.reason(), risky);
              if (approval.state() == Approval.State.DENIED) {
                throw new Refusal(problemFor(approval, ""));
              }
              return new RequestApproval.Result(approval.id(), risky.size(), approval.expiresAt());
            },
            storeWork);
  }

  private CompletableFuture<Optional<Approvals.Item>> assess(Action action) {
    var question = new ExplainRisk(action.tool().name(), action.arguments(), null);
    var asking =
        new Action(
            action.caller(),
            ToolCatalog.of(ExplainRisk.class),
            question,
            (ObjectNode) Json.tree(question),
            action.device());
    var attempt =
        new Dispatch.Attempt(
            Handles.create(action.target().name()), asking, true, _ -> {}, System.nanoTime());
    return dispatch
        .send(attempt, List.of())
        .thenApply(
            reply -> {
              if (reply.hasFailure()) {
                throw new Refusal(Problem.of(reply.getFailure()));
              }
              var advice =
                  Shapes.read(ExplainRisk.Result.class, Json.parse(reply.getBody().toByteArray()));
              if (advice.decision() == Decision.BLOCKED) {
                throw new Refusal(
                    ErrorCode.POLICY_DENIED,
                    "No approval can allow this "
                        + action.tool().name()
                        + " call. "
                        + advice.reason(),
                    "Leave it out of the request.");
              }
              return advice.decision() == Decision.ALLOWED
                  ? Optional.empty()
                  : Optional.of(itemOf(action, advice.risks(), advice.reason()));
            });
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

  private static Approvals.Item itemOf(Action action, List<String> risks, String why) {
    var shown =
        new Approval.Shown(
            action.target().name(),
            action.tool().name(),
            (ObjectNode) Json.tree(action.call()),
            risks,
            why);
    return new Approvals.Item(action.fingerprint(), shown);
  }

  private static Problem problemFor(Approval approval, String why) {
    return approval.state() == Approval.State.DENIED
        ? new Problem(
            ErrorCode.APPROVAL_DENIED,
            "The owner denied this call (approval " + approval.id() + "). Nothing ran.",
            "Do not try to reach the same end another way. Ask the user what they want.")
        : new Problem(
            ErrorCode.APPROVAL_REQUIRED,
            "%s Nothing ran. Approval id: %s".formatted(why, approval.id()),
            "Ask the owner to run `fleetbridge approve %s` on the gateway within %d minutes, then repeat exactly this call."
                .formatted(approval.id(), Approvals.LIFETIME.toMinutes()));
  }
}
