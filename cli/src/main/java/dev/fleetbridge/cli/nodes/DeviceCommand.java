package dev.fleetbridge.cli.nodes;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Run, pause or resume this machine as a device.")
public final class DeviceCommand {
  public DeviceCommand() {}

  @Command(description = "Run this enrolled machine as a device. Flags hold for this run only.")
  int run(@Mixin DeviceFlags flags) throws Exception {
    Home home = Home.fromEnvironment();
    Identity identity =
        Identity.load(home)
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.INVALID_CONFIG,
                        "No device is enrolled in " + home.folder() + ".",
                        "Get an invite with `fleetbridge invite NAME` on the gateway, then run `fleetbridge join INVITE` here."));
    return Foreground.runDevice(
        identity, flags.settings(home), flags, home, NodeLock.acquire(home, "device"));
  }

  @Command(description = "Refuse every new call until resumed, also across restarts.")
  void pause() throws IOException {
    PrivateFiles.write(homeWithDevice().pauseMarker(), new byte[0]);
    Terminal.guide(
        "Paused: every new call is refused. Commands that are already running go on; stop the device to end them.");
  }

  @Command(description = "Take calls again.")
  void resume() throws IOException {
    Terminal.guide(
        Files.deleteIfExists(homeWithDevice().pauseMarker()) ? "Resumed." : "It was not paused.");
  }

  /** Pausing the wrong folder must not look like success. */
  private static Home homeWithDevice() {
    Home home = Home.fromEnvironment();
    if (Files.notExists(home.folder())) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "No device has run from " + home.folder() + ".",
          "Set " + Home.VARIABLE + " to its folder.");
    }
    return home;
  }
}
