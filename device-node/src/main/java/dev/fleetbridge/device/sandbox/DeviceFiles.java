package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Root owns /dev/null and its kin, and needs no capability to change their modes for the whole
 * machine. So a root node's commands get copies that belong to nobody.
 */
final class DeviceFiles {
  private static final Logger LOG = LoggerFactory.getLogger(DeviceFiles.class);
  private static final List<String> NAMES =
      List.of("null", "zero", "full", "random", "urandom", "tty");
  private static final int CHARACTER_DEVICE = 0020000;
  private static final int NOBODY = 65534;

  static final Path NULL = Path.of("/dev/null");

  private DeviceFiles() {}

  /** The copy of each device file, where the node's user owns the real ones. */
  static Map<Path, Path> copiesBeside(Path home) {
    var copies = new HashMap<Path, Path>();
    try {
      if ((int) Files.getAttribute(NULL, "unix:uid") == Syscall.GETEUID.call(0)) {
        Path folder = Files.createDirectories(home.resolveSibling("dev"));
        for (String name : NAMES) {
          Path real = NULL.resolveSibling(name);
          copies.put(real, copy(real, folder.resolve(name)));
        }
        // This fails on a drive that is mounted with nodev.
        Files.readAllBytes(folder.resolve("null"));
      }
      return copies;
    } catch (IOException cannot) {
      LOG.warn(
          "Commands can change the modes of /dev/null and its kin. Run the node as an ordinary user. ({})",
          cannot.toString());
      return Map.of();
    }
  }

  private static Path copy(Path real, Path copy) throws IOException {
    Files.deleteIfExists(copy);
    try (Arena arena = Arena.ofConfined()) {
      long name = arena.allocateFrom(copy.toString()).address();
      long device = (long) Files.getAttribute(real, "unix:rdev");
      Descriptor.check(
          Syscall.MKNODAT.call(Flags.AT_FDCWD, name, CHARACTER_DEVICE, device), "mknod");
    }
    Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-rw-rw-"));
    return Files.setAttribute(copy, "unix:uid", NOBODY);
  }
}
