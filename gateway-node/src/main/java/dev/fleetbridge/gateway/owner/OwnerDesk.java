package dev.fleetbridge.gateway.owner;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.approvals.Approval;
import dev.fleetbridge.gateway.approvals.Approvals;
import dev.fleetbridge.gateway.enrollment.Authorities;
import dev.fleetbridge.gateway.rest.SigningKeys;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Devices;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.gateway.store.Tokens;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.fleet.ListDevices;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.control.ControlAnswer;
import dev.fleetbridge.runtime.control.ControlRequest;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries out the owner's commands on the store, inside a running gateway or without one. */
public record OwnerDesk(
    Store store,
    Directory directory,
    Authorities authorities,
    AuditLog audit,
    Standing standing,
    InstantSource clock) {

  /** Serves one command while no gateway runs, so that a revocation never has to wait for one. */
  public static ControlAnswer answerWhileStopped(Home home, ControlRequest request)
      throws IOException, GeneralSecurityException {
    var config = ConfigFiles.load(home.gatewayConfig(), GatewayConfig.class);
    try (var store = config.openStore(home);
        var audit = config.openAudit(home)) {
      var directory = new Directory(store, List.of());
      return new OwnerDesk(
              store,
              directory,
              Authorities.open(home, store, directory, InstantSource.system()),
              audit,
              Standing.stopped(home, config),
              InstantSource.system())
          .answer(request);
    }
  }

  public ControlAnswer answer(ControlRequest request) {
    return answer(OwnerRequest.of(request.name(), request.argumentsAsJson()), request.json());
  }

  public ControlAnswer answer(OwnerRequest request, boolean json) {
    var approvals = new Approvals(store, clock);
    return switch (request) {
      case OwnerRequest.CreateToken(String name, Grant grant) -> createToken(name, grant);
      case OwnerRequest.RevokeToken(String name) ->
          revoked(new Tokens(store).revoke(name), "token", name, "token list");
      case OwnerRequest.InviteDevice(String name, Device.Terms terms) ->
          new DeviceDesk(this).invite(name, terms);
      case OwnerRequest.RevokeDevice(String name) ->
          revoked(new Devices(store).revoke(name, clock.instant()), "device", name, "devices");
      case OwnerRequest.LabelDevice(String name, Map<String, String> changes) ->
          new DeviceDesk(this).label(name, changes);
      case OwnerRequest.RotateAuthority(long overlapSeconds) ->
          new DeviceDesk(this).rotate(Duration.ofSeconds(overlapSeconds));
      case OwnerRequest.ListTokens() -> Reports.tokens(directory.confirmed().tokens(), json);
      case OwnerRequest.ListGrants() -> new OAuthDesk(this).grants(json);
      case OwnerRequest.RevokeGrant(String id) -> new OAuthDesk(this).revokeGrant(id);
      case OwnerRequest.RevokeAllGrants() -> new OAuthDesk(this).revokeAll();
      case OwnerRequest.ListClients() -> new OAuthDesk(this).clients(json);
      case OwnerRequest.AddClient client -> new OAuthDesk(this).add(client);
      case OwnerRequest.RevokeClient(String id) -> new OAuthDesk(this).revokeClient(id);
      case OwnerRequest.AddWorkspace add -> new WorkspaceDesk(this).add(add);
      case OwnerRequest.ListWorkspaces() -> new WorkspaceDesk(this).list(json);
      case OwnerRequest.ShowWorkspace(String id) -> new WorkspaceDesk(this).status(id, json);
      case OwnerRequest.SwitchWorkspace(String id, boolean started) ->
          new WorkspaceDesk(this).turn(id, started);
      case OwnerRequest.RemoveWorkspace(String id, boolean purge) ->
          new WorkspaceDesk(this).remove(id, purge);
      case OwnerRequest.ShowDevices() -> Reports.devices(devices(), json);
      case OwnerRequest.ShowStatus() ->
          Reports.status(
              standing,
              devices(),
              directory.current().tokens().size(),
              approvals.pending().size(),
              json);
      case OwnerRequest.LinkToDashboard() -> new SignInDesk(this).link();
      case OwnerRequest.ResetSignIn() -> new SignInDesk(this).reset();
      case OwnerRequest.ShowJoin(String code) -> new JoinDesk(this).show(code);
      case OwnerRequest.ConfirmJoin(String code, String name, Device.Terms terms) ->
          new JoinDesk(this).confirm(code, name, terms);
      case OwnerRequest.RejectJoin(String code) -> new JoinDesk(this).reject(code);
      case OwnerRequest.ListApprovals() -> Reports.approvals(approvals.pending(), json);
      case OwnerRequest.Approve approve -> approve(approvals, approve);
      case OwnerRequest.Deny(String id) -> deny(approvals, id);
    };
  }

  private ControlAnswer createToken(String name, Grant grant) {
    checkName(name, "token", Token.BUILT_IN.name());
    Set<String> named = grant.selector() instanceof Selector.Named(var names) ? names : Set.of();
    boolean signs = grant.route() == Grant.Route.REST;
    String secret =
        onRecord(
            "token_created",
            null,
            name + " " + Json.text(grant),
            () ->
                new Tokens(store)
                    .create(
                        name,
                        grant,
                        clock.instant(),
                        signs
                            ? new SigningKeys(authorities.fleetKey())::keyOf
                            : _ -> Secrets.token()));
    Fleet fleet = directory.confirmed();
    String unknown =
        named.stream()
            .filter(device -> !device.equals(Device.LOCAL) && fleet.device(device).isEmpty())
            .collect(joining(", "));
    return new ControlAnswer(
        true,
        secret,
        (signs
                ? "This key is shown only now. Never send it: sign with it each request to "
                : "This token is shown only now. Send it as `Authorization: Bearer TOKEN` to ")
            + grant.route().path()
            + "."
            + (unknown.isEmpty() ? "" : "\nNot enrolled yet: " + unknown + "."));
  }

  /** Taking access away goes ahead even if it cannot be audited. */
  ControlAnswer revoked(boolean found, String kind, String name, String listCommand) {
    if (!found) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "There is no %s named %s to revoke.".formatted(kind, Names.quote(name)),
          "`fleetbridge " + listCommand + "` lists them.");
    }
    directory.confirmed();
    audit.note(AuditRecord.event(kind + "_revoked", kind.equals("device") ? name : null, name));
    return new ControlAnswer(true, "", "Revoked the " + kind + " " + name + ".");
  }

  private ControlAnswer approve(Approvals approvals, OwnerRequest.Approve request) {
    Duration lasts = request.forSeconds() == null ? null : Duration.ofSeconds(request.forSeconds());
    String detail =
        "approval "
            + Names.quote(request.id())
            + (lasts == null ? ", once" : ", for " + lasts.toSeconds() + " s");
    Approval approval =
        onRecord("approval_granted", null, detail, () -> approvals.approve(request.id(), lasts));
    return new ControlAnswer(
        true,
        "",
        approval.render()
            + "\nApproved "
            + (lasts == null ? "once" : "until it expires")
            + ". The caller can now repeat the call.");
  }

  private ControlAnswer deny(Approvals approvals, String id) {
    approvals.deny(id);
    audit.note(AuditRecord.event("approval_denied", null, "approval " + id));
    return new ControlAnswer(true, "", "Denied " + id + ".");
  }

  private List<ListDevices.Entry> devices() {
    return directory.confirmed().devices().stream()
        .map(
            device ->
                device.toEntry(
                    standing.presence().isOnline(device.name()),
                    standing.presence().trouble(device.name()),
                    _ -> true))
        .toList();
  }

  /**
   * Nothing that gives access is tried off the record, and only what worked is recorded as done.
   */
  public <T> T onRecord(String event, @Nullable String device, String detail, Supplier<T> change) {
    audit
        .appendDurably(
            AuditRecord.event("owner_command", device, "toward " + event + ": " + detail))
        .toCompletableFuture()
        .join();
    T result = change.get();
    audit.note(AuditRecord.event(event, device, detail));
    return result;
  }

  static void checkName(String name, String kind, String reserved) {
    if (!Names.isPlain(name) || name.equalsIgnoreCase(reserved)) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          Names.quote(name) + " cannot name a " + kind + ".",
          "Use up to 63 letters, digits, dots, dashes and underscores"
              + (reserved.isEmpty() ? "." : ", and not '" + reserved + "'."));
    }
  }
}
