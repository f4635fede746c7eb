package dev.fleetbridge.gateway.owner;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.shape.Shapes;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What only the owner may ask. None of these is a tool. Each is sent under its record's name. */
public sealed interface OwnerRequest {
  record CreateToken(String name, Grant grant) implements OwnerRequest {}

  record ListTokens() implements OwnerRequest {}

  record RevokeToken(String name) implements OwnerRequest {}

  record InviteDevice(String name, Device.Terms terms) implements OwnerRequest {}

  record ShowDevices() implements OwnerRequest {}

  record RevokeDevice(String name) implements OwnerRequest {}

  record LabelDevice(String name, Map<String, String> changes) implements OwnerRequest {}

  record RotateAuthority(@Range(min = 0) long overlapSeconds) implements OwnerRequest {}

  record ListGrants() implements OwnerRequest {}

  /** The id may also be the grant's name. */
  record RevokeGrant(String id) implements OwnerRequest {}

  record RevokeAllGrants() implements OwnerRequest {}

  record ListClients() implements OwnerRequest {}

  record AddClient(
      String name, @Range(min = 1, max = 16) List<String> redirectUris, boolean withSecret)
      implements OwnerRequest {}

  record RevokeClient(String id) implements OwnerRequest {}

  /** With no id, one is made from the folder's name. The extra roots follow the folder. */
  record AddWorkspace(
      @Nullable String id,
      String device,
      @Range(min = 1, max = 17) List<String> folders,
      Profile profile)
      implements OwnerRequest {}

  record ListWorkspaces() implements OwnerRequest {}

  record ShowWorkspace(String id) implements OwnerRequest {}

  record SwitchWorkspace(String id, boolean started) implements OwnerRequest {}

  record RemoveWorkspace(String id, boolean purge) implements OwnerRequest {}

  record ShowStatus() implements OwnerRequest {}

  record LinkToDashboard() implements OwnerRequest {}

  record ResetSignIn() implements OwnerRequest {}

  record ShowJoin(String code) implements OwnerRequest {}

  record ConfirmJoin(String code, String name, Device.Terms terms) implements OwnerRequest {}

  record RejectJoin(String code) implements OwnerRequest {}

  record ListApprovals() implements OwnerRequest {}

  record Approve(String id, @Range(min = 1, max = 30 * 86_400) @Nullable Long forSeconds)
      implements OwnerRequest {}

  record Deny(String id) implements OwnerRequest {}

  static OwnerRequest of(String name, ObjectNode arguments) {
    for (Class<?> type : OwnerRequest.class.getPermittedSubclasses()) {
      if (type.getSimpleName().equals(name)) {
        return (OwnerRequest)
            Shapes.read(
                type,
                arguments,
                "argument",
                faults -> new Problem(ErrorCode.INVALID_ARGUMENT, faults, "Correct the command."));
      }
    }
    throw new Refusal(
        ErrorCode.VERSION_MISMATCH,
        "The running gateway does not know this command.",
        "Restart it, so that it is the same version as this program.");
  }
}
