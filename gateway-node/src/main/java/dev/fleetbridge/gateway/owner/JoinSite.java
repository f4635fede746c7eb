package dev.fleetbridge.gateway.owner;

import dev.fleetbridge.gateway.http.Site;
import dev.fleetbridge.gateway.http.WebRequest;
import dev.fleetbridge.gateway.http.WebResponses;
import dev.fleetbridge.gateway.store.JoinRequests;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Joining;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.audit.AuditRecord;
import org.apache.pekko.http.javadsl.model.HttpResponse;

/** Where a machine with no invite asks to be enrolled. Asking earns it nothing. */
public record JoinSite(OwnerDesk desk) implements Site {
  public static final int MAX_BODY_BYTES = 4096;

  @Override
  public HttpResponse serve(WebRequest request) {
    if (!request.header("Origin").isEmpty()) {
      throw new Refusal(
          ErrorCode.FORBIDDEN, "A web page cannot ask to join.", "Run `fleetbridge join URL`.");
    }
    var requests = new JoinRequests(desk.store(), desk.clock());
    return WebResponses.json(
        switch (request.method() + " " + request.path()) {
          case "POST " + Joining.ASK_PATH -> ticket(requests, request);
          case "POST " + Joining.POLL_PATH ->
              new Joining.Answer(requests.stateOf(request.json(Joining.Poll.class)));
          default ->
              throw new Refusal(
                  ErrorCode.NOT_FOUND,
                  "This path is for machines that join.",
                  "Run `fleetbridge join URL` on one.");
        });
  }

  private Joining.Ticket ticket(JoinRequests requests, WebRequest request) {
    Joining.Ask ask = request.json(Joining.Ask.class);
    String secret = Secrets.hex(Invite.SECRET_BYTES);
    String code = requests.file(ask, secret, request.peer());
    desk.audit()
        .noteStranger(
            AuditRecord.event(
                "join_requested", null, "from " + request.peer() + ", key " + ask.keyPin()));
    return new Joining.Ticket(
        code, new DeviceDesk(desk).inviteWith(secret).encode(), JoinRequests.LIFETIME.toSeconds());
  }
}
