package dev.fleetbridge.gateway.owner;

import dev.fleetbridge.gateway.signin.OwnerSessions;
import dev.fleetbridge.gateway.signin.Passphrase;
import dev.fleetbridge.gateway.signin.SignInLinks;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.control.ControlAnswer;

/** What the owner does about signing in to the dashboard from the gateway's own machine. */
record SignInDesk(OwnerDesk desk) {
  ControlAnswer link() {
    String mcpUrl = desk.standing().mcpUrl();
    if (mcpUrl == null) {
      throw new Refusal(
          ErrorCode.GATEWAY_UNREACHABLE,
          "The gateway is not running, so there is no dashboard.",
          "Start it with `fleetbridge up`.");
    }
    String origin = mcpUrl.replaceFirst("/mcp$", "");
    String link =
        desk.onRecord(
            "sign_in_link_made",
            null,
            "for the dashboard",
            () -> new SignInLinks(desk.store(), desk.clock()).create(origin));
    return new ControlAnswer(
        true,
        link,
        "Open it in your browser. It works once, for "
            + SignInLinks.LIFETIME.toMinutes()
            + " minutes.");
  }

  ControlAnswer reset() {
    new Passphrase(desk.store(), desk.authorities().fleetKey(), desk.clock()).remove();
    new OwnerSessions(desk.store(), desk.clock()).closeAll();
    desk.audit().note(AuditRecord.event("sign_in_reset", null, null));
    return new ControlAnswer(
        true, "", "Every browser is signed out, and signing in by passphrase is off.");
  }
}
