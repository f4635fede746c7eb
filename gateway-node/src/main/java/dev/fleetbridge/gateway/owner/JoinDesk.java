package dev.fleetbridge.gateway.owner;

import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.JoinRequests;
import dev.fleetbridge.protocol.Joining;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.control.ControlAnswer;

/** The owner's answer to a machine that asks to be enrolled. */
record JoinDesk(OwnerDesk desk) {
  /** What the owner compares with the machine's screen. */
  record Shown(
      String hostname, String platform, String peer, String deviceKey, String gatewayKey) {}

  ControlAnswer show(String code) {
    JoinRequests.Waiting request = requests().find(code);
    Joining.Ask ask = request.ask();
    return ControlAnswer.of(
        Json.text(
            new Shown(
                ask.hostname(),
                ask.platform(),
                request.peer(),
                Joining.fingerprint(ask.keyPin()),
                Joining.fingerprint(desk.authorities().current().pin()))));
  }

  ControlAnswer confirm(String code, String name, Device.Terms terms) {
    DeviceDesk.checkNewDevice(name, terms);
    String detail = "key " + requests().find(code).ask().keyPin() + " " + Json.text(terms);
    desk.onRecord("join_confirmed", name, detail, () -> requests().confirm(code, name, terms));
    return new ControlAnswer(true, "", "Confirmed. " + name + " enrols within seconds.");
  }

  ControlAnswer reject(String code) {
    desk.audit()
        .note(
            AuditRecord.event(
                "join_rejected", null, "key " + requests().reject(code).ask().keyPin()));
    return new ControlAnswer(true, "", "Turned the machine away.");
  }

  private JoinRequests requests() {
    return new JoinRequests(desk.store(), desk.clock());
  }
}
