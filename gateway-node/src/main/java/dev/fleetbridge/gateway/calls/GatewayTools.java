package dev.fleetbridge.gateway.calls;

import dev.fleetbridge.gateway.sharding.Presence;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.fleet.ListDevices;
import dev.fleetbridge.protocol.tools.policy.RequestApproval;
import dev.fleetbridge.protocol.tools.policy.RuntimeMetrics;
import java.util.concurrent.CompletableFuture;

/** The tools that the gateway answers itself. */
record GatewayTools(Presence presence, ApprovalDesk approvals, CallMetrics metrics) {

  CompletableFuture<? extends ToolResult> answer(ToolCall call, Access access) {
    return switch (call) {
      case ListDevices _ ->
          CompletableFuture.completedFuture(
              new ListDevices.Result(
                  access.devices().stream()
                      .map(
                          device ->
                              device.toEntry(
                                  presence.isOnline(device.name()),
                                  presence.trouble(device.name()),
                                  access::mayUse))
                      .toList()));
      case RuntimeMetrics request ->
          CompletableFuture.completedFuture(metrics.of(access.caller().token()).report(request));
      case RequestApproval request -> approvals.request(request, access);
      default ->
          throw new IllegalStateException("The gateway has no handler for " + call.getClass());
    };
  }
}
