package dev.fleetbridge.gateway.owner;

import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Devices;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.store.Labels;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.control.ControlAnswer;
import dev.fleetbridge.runtime.install.Archives;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;

/** The owner's commands on devices: invites, labels, and the authority that they trust. */
record DeviceDesk(OwnerDesk desk) {
  ControlAnswer invite(String name, Device.Terms terms) {
    checkNewDevice(name, terms);
    String secret =
        desk.onRecord(
            "device_invited",
            name,
            Json.text(terms),
            () ->
                new Devices(desk.store())
                    .invite(
                        name,
                        terms,
                        desk.clock().instant().plus(desk.standing().inviteLifetime())));
    String guidance =
        "On that machine, by %s, run: fleetbridge join INVITE --root DIR [--write] [--commands]"
            .formatted(
                desk.clock()
                    .instant()
                    .plus(desk.standing().inviteLifetime())
                    .truncatedTo(ChronoUnit.SECONDS));
    Invite invite = inviteWith(secret);
    guidance +=
        Archives.current(desk.standing().home())
            .map(
                archives ->
                    "\nWhere Fleetbridge is not installed, run this line, with the same flags at its end:\n  "
                        + archives.installLine(
                            invite, Listeners.address(invite.host(), invite.port())))
            .orElse("");
    if (Listeners.isLoopback(desk.standing().deviceHost())) {
      guidance +=
          "\nThe invite's address is loopback, so it works only on this machine. For another, run `config set devices.host ADDR` and `restart`, or start with `up --device-host ADDR`.";
    }
    return new ControlAnswer(true, invite.encode(), guidance);
  }

  Invite inviteWith(String secret) {
    return new Invite(
        desk.standing().deviceHost(),
        desk.standing().devicePort(),
        desk.authorities().current().pin(),
        secret);
  }

  static void checkNewDevice(String name, Device.Terms terms) {
    OwnerDesk.checkName(name, "device", Device.LOCAL);
    terms.labels().forEach(DeviceDesk::checkLabel);
  }

  /** An empty value removes its label. */
  ControlAnswer label(String name, Map<String, String> changes) {
    requireKnown(desk.directory().confirmed(), name);
    var set = new TreeMap<>(changes);
    set.values().removeIf(String::isEmpty);
    set.forEach(DeviceDesk::checkLabel);
    Fleet fleet =
        desk.onRecord(
            "device_labelled",
            name,
            Json.text(changes),
            () -> {
              new Labels(desk.store()).change(name, set, changes.keySet());
              return desk.directory().confirmed();
            });
    return new ControlAnswer(
        true,
        "",
        "The labels of "
            + name
            + " are now "
            + fleet.device(name).map(device -> device.terms().labels()).orElse(set)
            + ".");
  }

  ControlAnswer rotate(Duration overlap) {
    try {
      String pin = desk.authorities().rotate(overlap).pin();
      desk.audit().note(AuditRecord.event("authority_rotated", null, pin));
      return new ControlAnswer(
          true,
          pin,
          "Connected devices move to the new authority within seconds, and others when they next connect. Earlier authorities are trusted until "
              + desk.clock().instant().plus(overlap).truncatedTo(ChronoUnit.SECONDS)
              + " at the latest.\nTake a new backup: an earlier one lacks this authority, so devices would not trust a gateway restored from it.");
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Cannot make a key", e);
    }
  }

  private static void checkLabel(String key, String value) {
    OwnerDesk.checkName(key, "label", "");
    OwnerDesk.checkName(value, "label's value", "");
  }

  /** `local` can be named while its gateway is stopped. */
  static void requireKnown(Fleet fleet, String name) {
    if (!name.equals(Device.LOCAL)
        && fleet.device(name).filter(device -> !device.revoked()).isEmpty()) {
      throw new Refusal(
          ErrorCode.UNKNOWN_DEVICE,
          "There is no device named " + Names.quote(name) + ".",
          "`fleetbridge devices` lists them.");
    }
  }
}
