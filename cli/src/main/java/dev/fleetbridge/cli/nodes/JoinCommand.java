package dev.fleetbridge.cli.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.device.self.SelfReport;
import dev.fleetbridge.device.uplink.ConnectProxy;
import dev.fleetbridge.device.uplink.Enrolling;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.device.uplink.JoinRequest;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Joining;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.runtime.config.ConfigEditor;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import dev.fleetbridge.runtime.install.Installation;
import dev.fleetbridge.runtime.tls.Keys;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Enrol this machine with an invite or a gateway's URL, then run it as a device.",
      "Later, start it with `fleetbridge device run`."
    })
public final class JoinCommand implements Callable<Integer> {
  private static final int MAX_INVITE_BYTES = 4096;

  @Parameters(
      paramLabel = "INVITE|URL",
      description = {
        "What `fleetbridge invite` printed, or - to read it from stdin.",
        "A URL shows a code, which the owner confirms in the dashboard."
      })
  private String word;

  @Mixin private DeviceFlags flags;

  @Option(
      names = "--proxy",
      paramLabel = "URL",
      description = "Dial through this HTTP CONNECT proxy.")
  private @Nullable String proxy;

  @Option(
      names = "--replace",
      description = "Leave the gateway that this machine is enrolled with.")
  private boolean replace;

  public JoinCommand() {}

  @Override
  public Integer call() throws Exception {
    String given = word.equals("-") ? readLine() : word;
    Invite pasted = JoinRequest.isUrl(given) ? null : Invite.decode(given);
    Home home = Home.fromEnvironment();
    // Whatever can be refused is checked before the invite is spent.
    Settings<DevicePolicy> settings = flags.settings(home, proxy);
    NodeLock lock = NodeLock.acquire(home, "device");
    URI through = ConnectProxy.parse(settings.value().gateway().proxy());
    KeyPair keys = Keys.generate();
    Invite invite =
        pasted == null
            ? askOwner(given, through, Keys.pin(keys.getPublic()), home)
            : unlessLeaving(pasted, home);
    Identity identity = Enrolling.enrol(invite, keys, through, home);
    settings.saveIfFirstRun();
    if (proxy != null && !settings.isFirstRun()) {
      // Without it, the next start could not reach the gateway.
      new ConfigEditor(settings.file(), DevicePolicy.class, settings.title())
          .set(List.of("gateway", "proxy"), new TextNode(proxy));
    }
    Terminal.guide(
        "Enrolled as %s. Next time, start it with `%s device run`."
            .formatted(identity.name(), Installation.program()));
    if (!settings.isFirstRun() && !flags.isEmpty()) {
      Terminal.guide(settings.flagsAreNotKept());
    }
    return Foreground.runDevice(identity, settings, flags, home, lock);
  }

  private Invite askOwner(String url, @Nullable URI through, String keyPin, Home home)
      throws IOException, GeneralSecurityException, InterruptedException {
    try (var request = new JoinRequest(url, through, keyPin)) {
      Joining.Ticket ticket = request.ask(SelfReport.hostname(), SelfReport.platform());
      Invite invite = unlessLeaving(Invite.decode(ticket.invite()), home);
      Terminal.guide(
          """
          Within %s minutes, the gateway's owner enters this code at %s
            code         %s
            device key   %s
            gateway key  %s
          The dashboard must show the same two keys. Waiting for the owner."""
              .formatted(
                  ticket.seconds() / 60,
                  request.confirmUrl(),
                  Visible.escape(ticket.code()),
                  Joining.fingerprint(keyPin),
                  Joining.fingerprint(invite.caPin())));
      request.awaitOwner(ticket);
      return invite;
    }
  }

  /** The policy here was written for one gateway, and must not pass to another by a slip. */
  private Invite unlessLeaving(Invite invite, Home home)
      throws IOException, GeneralSecurityException {
    Identity enrolled = replace ? null : Identity.load(home).orElse(null);
    if (enrolled != null && !enrolled.trust().pin().equals(invite.caPin())) {
      throw new Refusal(
          ErrorCode.ALREADY_EXISTS,
          "This machine is enrolled as %s with another gateway, %s. The invite was not used."
              .formatted(enrolled.name(), enrolled.gateways().getFirst()),
          "To leave that one, check %s and add --replace. To serve both, set %s to a new folder."
              .formatted(home.deviceConfig(), Home.VARIABLE));
    }
    return invite;
  }

  private static String readLine() throws IOException {
    var line = new ByteArrayOutputStream();
    for (int next = System.in.read();
        next >= 0 && next != '\n' && line.size() < MAX_INVITE_BYTES;
        next = System.in.read()) {
      line.write(next);
    }
    return line.toString(UTF_8);
  }
}
