package dev.fleetbridge.cli.doctor;

import dev.fleetbridge.cli.nodes.NodeKind;
import dev.fleetbridge.device.uplink.ConnectProxy;
import dev.fleetbridge.device.uplink.Dial;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Hello;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.link.Frames;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.tls.Keys;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Whether an enrolled device can reach its gateways, and would be let in. */
record LinkChecks(Home home, Identity identity, DevicePolicy policy) {
  List<Finding> all() {
    var found =
        new ArrayList<>(
            Finding.of(
                "certificates",
                () ->
                    List.of(
                        MachineChecks.validity(
                            "This device's certificate",
                            Keys.certificate(identity.certificate()),
                            "Start the device. It renews the certificate once it is connected."))));
    identity.gateways().parallelStream()
        .map(gateway -> Finding.of("link", () -> probe(gateway)))
        .forEachOrdered(found::addAll);
    found.addAll(Finding.of("link", this::standing));
    return found;
  }

  private List<Finding> probe(String gateway) throws GeneralSecurityException {
    Frame answer;
    try {
      Dial dial =
          Dial.open(
              gateway,
              ConnectProxy.parse(policy.gateway().proxy()),
              identity.trust(),
              Frame.newBuilder()
                  .setProbe(Hello.newBuilder().setProtocolVersion(Link.PROTOCOL_VERSION))
                  .build());
      dial.wire().close();
      answer = dial.answer();
    } catch (IOException e) {
      return List.of(
          e.getCause() instanceof CertificateException
              ? Finding.failed(
                  "link",
                  "The server at " + gateway + " is not this device's gateway: " + e.getMessage(),
                  "Check this machine's clock, and that nothing between them ends TLS. If the gateway's keys were replaced, enrol again.")
              : Finding.failed(
                  "link",
                  "Cannot reach the gateway at %s: %s.".formatted(gateway, e.getMessage()),
                  "Check that it is up and that its device port is open. Behind a proxy, set gateway.proxy."));
    }
    if (!answer.hasWelcome()) {
      return List.of(Finding.failed("link", Frames.problemOf(answer.getGoodbye())));
    }
    return List.of(
        Finding.ok(
            "link",
            "The gateway at " + gateway + " accepts this device as " + identity.name() + "."),
        MachineChecks.clock(
            Duration.between(
                Instant.ofEpochMilli(answer.getWelcome().getNowMillis()), Instant.now()),
            "the gateway's"));
  }

  private List<Finding> standing() throws IOException {
    return NodeKind.DEVICE.isRunning(home)
        ? List.of()
        : List.of(
            Finding.warning("link", "The device is not running.", "Run `fleetbridge start`."));
  }
}
