package dev.fleetbridge.gateway.calls;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.gateway.sharding.Presence;
import dev.fleetbridge.gateway.workspaces.WorkspaceTools;
import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.NeedsApproval;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.fleet.ListDevices;
import dev.fleetbridge.protocol.tools.policy.ExplainRisk;
import dev.fleetbridge.protocol.tools.policy.ExplainRisk.Decision;
import dev.fleetbridge.protocol.tools.policy.RequestApproval;
import dev.fleetbridge.protocol.tools.policy.RuntimeMetrics;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The tools that the gateway answers itself. */
record GatewayTools(
    Presence presence, ApprovalDesk approvals, CallMetrics metrics, WorkspaceTools workspaces) {
  CompletableFuture<? extends ToolResult> answer(
      Dispatch.Attempt attempt, Access access, CallPipeline pipeline) {
    return switch (attempt.action().call()) {
      case ListDevices request -> CompletableFuture.completedFuture(list(request, access));
      case RuntimeMetrics request ->
          CompletableFuture.completedFuture(metrics.of(access.caller()).report(request));
      case ExplainRisk question -> CompletableFuture.completedFuture(explain(question, access));
      case RequestApproval request -> approvals.request(request, access);
      default -> workspaces.answer(attempt, access, pipeline);
    };
  }

  private static ExplainRisk.Result explain(ExplainRisk question, Access access) {
    try {
      Action action = access.everyToolset().resolve(question.tool(), question.callArguments());
      return action.call() instanceof NeedsApproval risky
          ? new ExplainRisk.Result(Decision.NEEDS_APPROVAL, List.of(risky.risk()), risky.why())
          : ExplainRisk.Result.allowed(List.of());
    } catch (Refusal refused) {
      return new ExplainRisk.Result(Decision.BLOCKED, List.of(), refused.problem().render());
    }
  }

  private ListDevices.Result list(ListDevices request, Access access) {
    Selector wanted = Selector.of(List.of(requireNonNullElse(request.selector(), "*")));
    List<ListDevices.Entry> all =
        access.devices().stream()
            .filter(device -> device.isIn(wanted))
            .map(
                device ->
                    device.toEntry(
                        presence.isOnline(device.name()),
                        presence.trouble(device.name()),
                        access::mayUse))
            .toList();
    return new ListDevices.Result(
        all.size(),
        (int) all.stream().filter(ListDevices.Entry::online).count(),
        request.offset(),
        all.stream().skip(request.offset()).toList());
  }
}
