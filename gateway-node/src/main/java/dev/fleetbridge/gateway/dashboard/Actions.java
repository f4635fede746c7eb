package dev.fleetbridge.gateway.dashboard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.calls.CallPipeline;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.owner.OwnerDesk;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.runtime.control.ControlAnswer;
import java.util.List;

/** Hands what the owner does to the desk and the pipeline that serve the command line. */
record Actions(OwnerDesk desk, CallPipeline pipeline) {
  /** A browser may be anywhere, so a new command of the owner's is not offered until it is here. */
  private static final List<String> COMMANDS =
      List.of(
          "InviteDevice",
          "LabelDevice",
          "RevokeDevice",
          "ShowJoin",
          "ConfirmJoin",
          "RejectJoin",
          "ListApprovals",
          "Approve",
          "Deny",
          "ListTokens",
          "CreateToken",
          "RevokeToken",
          "ListGrants",
          "RevokeGrant",
          "RevokeAllGrants",
          "ListClients",
          "RevokeClient");

  /** What the dashboard asks of devices. It is no shell and no file browser. */
  private static final List<String> TOOLS =
      List.of(
          "get_system_info",
          "list_sessions",
          "force_terminate",
          "list_searches",
          "stop_search",
          "list_changes",
          "undo_change");

  /** An {@link OwnerRequest}, by its record's name. */
  public record Command(String name, @Default("{}") ObjectNode arguments) {}

  public record DeviceCall(String device, String tool, @Default("{}") ObjectNode arguments) {}

  ControlAnswer command(Command command) {
    if (!COMMANDS.contains(command.name())) {
      throw notOffered(command.name());
    }
    return desk.answer(OwnerRequest.of(command.name(), command.arguments()), true);
  }

  /** The call meets the device's policy, approvals and audit like any other. */
  JsonNode call(DeviceCall call) {
    if (!TOOLS.contains(call.tool()) || !Names.isPlain(call.device())) {
      throw notOffered(call.tool() + " on " + call.device());
    }
    Reply reply =
        pipeline
            .call(
                Caller.withAllToolsets(Token.OWNER),
                call.tool(),
                call.arguments().deepCopy().put("device", call.device()),
                true,
                _ -> {})
            .reply()
            .join();
    if (reply.hasFailure()) {
      throw new Refusal(Problem.of(reply.getFailure()));
    }
    return Json.parse(reply.getBody().toByteArray());
  }

  private static Refusal notOffered(String what) {
    return new Refusal(
        ErrorCode.FORBIDDEN,
        "The dashboard does not offer " + Names.quote(what) + ".",
        "Use the command line on the gateway's machine.");
  }
}
