package dev.fleetbridge.cli.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.device.uplink.ConnectProxy;
import dev.fleetbridge.device.uplink.Enrolling;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Enrol this machine with an invite, then run it as a device.",
      "Later, start it with `fleetbridge device run`."
    })
public final class JoinCommand implements Callable<Integer> {
  private static final int MAX_INVITE_BYTES = 4096;

  @Parameters(
      paramLabel = "INVITE",
      description = "What `fleetbridge invite` printed, or - to read it from stdin.")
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
    Invite invite = Invite.decode(word.equals("-") ? readLine() : word);
    Home home = Home.fromEnvironment();
    // Whatever can be refused is checked before the invite is spent.
    Settings<DevicePolicy> settings = flags.settings(home, proxy);
    NodeLock lock = NodeLock.acquire(home, "device");
    refuseToLeaveUnasked(invite, home);
    Identity identity =
        Enrolling.enrol(invite, ConnectProxy.parse(settings.value().gateway().proxy()), home);
    settings.saveIfFirstRun();
    Terminal.guide(
        "Enrolled as %s. Next time, start it with `%s device run`."
            .formatted(identity.name(), DeviceWiring.program()));
    if (!settings.isFirstRun() && !flags.isEmpty()) {
      Terminal.guide(
          settings.file()
              + " exists and still applies, so these flags hold for this run only. Edit it to keep them.");
    }
    return Foreground.runDevice(identity, settings, flags, home, lock);
  }

  /** The policy here was written for one gateway, and must not pass to another by a slip. */
  private void refuseToLeaveUnasked(Invite invite, Home home)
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
