package dev.fleetbridge.gateway.owner;

import dev.fleetbridge.gateway.oauth.Client;
import dev.fleetbridge.gateway.oauth.Clients;
import dev.fleetbridge.gateway.oauth.Grants;
import dev.fleetbridge.gateway.oauth.RedirectRule;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.control.ControlAnswer;
import java.util.List;

/** The owner's commands on OAuth grants and clients. */
record OAuthDesk(OwnerDesk desk) {

  ControlAnswer grants(boolean json) {
    List<Grants.Entry> grants = new Grants(desk.store()).all(desk.clock().instant());
    if (json) {
      return ControlAnswer.of(Json.text(grants));
    }
    return Reports.table(
        List.of("NAME", "CLIENT", "SCOPES", "DEVICES", "TOOLSETS", "REFRESHED"),
        "No client has signed in.",
        grants.stream()
            .map(
                entry ->
                    List.of(
                        entry.name(),
                        entry.clientName(),
                        Reports.words(entry.grant().scopes().stream().map(Names::of), "none"),
                        Reports.words(entry.grant().devices().stream(), "all"),
                        Reports.words(entry.grant().toolsets().stream().map(Names::of), "any"),
                        Reports.time(entry.refreshedAt())))
            .toList());
  }

  ControlAnswer clients(boolean json) {
    List<Client> clients = new Clients(desk.store()).all();
    if (json) {
      return ControlAnswer.of(Json.text(clients));
    }
    return Reports.table(
        List.of("ID", "NAME", "KIND", "APPROVED", "REDIRECTS"),
        "No client has registered.",
        clients.stream()
            .map(
                client ->
                    List.of(
                        client.id(),
                        client.name(),
                        Names.of(client.kind()),
                        client.approvedAt() == null ? "never" : Reports.time(client.approvedAt()),
                        String.join(" ", client.redirectUris())))
            .toList());
  }

  ControlAnswer revokeGrant(String id) {
    return desk.revoked(new Grants(desk.store()).revoke(id), "grant", id, "oauth grants");
  }

  ControlAnswer revokeClient(String id) {
    return desk.revoked(new Clients(desk.store()).revoke(id), "client", id, "oauth clients");
  }

  ControlAnswer revokeAll() {
    int count = new Grants(desk.store()).revokeAll();
    desk.directory().confirmed();
    desk.audit().note(AuditRecord.event("grant_revoked", null, "all " + count));
    return new ControlAnswer(true, "", "Revoked every grant (" + count + ").");
  }

  ControlAnswer add(OwnerRequest.AddClient request) {
    OwnerDesk.checkName(request.name(), "client", "");
    for (String redirect : request.redirectUris()) {
      if (!RedirectRule.ANY_HOST.allows(redirect)) {
        throw new Refusal(
            ErrorCode.INVALID_ARGUMENT,
            "Codes cannot be sent to " + Names.quote(redirect) + ".",
            "Give an https:// URL, or an http:// one on loopback, with no user or fragment.");
      }
    }
    var client =
        new Client(
            Clients.newId(),
            request.name(),
            Client.Kind.MANUAL,
            request.redirectUris(),
            desk.clock().instant(),
            null);
    String secret = request.withSecret() ? Clients.newSecret() : null;
    return desk.onRecord(
        "client_added",
        null,
        Json.text(client),
        () -> {
          new Clients(desk.store()).add(client, secret);
          return secret == null
              ? new ControlAnswer(true, client.id(), "Give this id to the client.")
              : new ControlAnswer(
                  true,
                  client.id() + "\n" + secret,
                  "Give the client this id and this secret, which is shown only now.");
        });
  }
}
