package dev.fleetbridge.device.desktop;

import dev.fleetbridge.device.linux.Kernel;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.desktop.MediaInventory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Counts Linux's video and sound device nodes by their names. It opens none. */
final class MediaDevices {
  private MediaDevices() {}

  static MediaInventory.Result count() throws IOException {
    if (!Kernel.IS_LINUX) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "media_inventory works only on Linux.",
          "Call it on a Linux device.");
    }
    return countIn(Path.of("/dev"));
  }

  static MediaInventory.Result countIn(Path dev) throws IOException {
    return new MediaInventory.Result(
        matching(dev, "video\\d+"),
        matching(dev.resolve("snd"), "pcmC\\d+D\\d+c"),
        matching(dev.resolve("snd"), "pcmC\\d+D\\d+p"),
        "One camera may have several nodes, and Bluetooth sound has none. No tool opens or records from a device.");
  }

  private static int matching(Path folder, String name) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return (int)
          entries.filter(entry -> String.valueOf(entry.getFileName()).matches(name)).count();
    } catch (NoSuchFileException noSuchHardware) {
      return 0;
    }
  }
}
