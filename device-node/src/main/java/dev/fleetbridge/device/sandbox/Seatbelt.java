package dev.fleetbridge.device.sandbox;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.device.sandbox.spawn.PortableChild;
import dev.fleetbridge.device.sandbox.spawn.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Confines a command on macOS, with a profile that denies all that it does not name. */
final class Seatbelt implements Backend {
  static final Path LAUNCHER = Path.of("/usr/bin/sandbox-exec");

  private static final String BASE =
      """
      (version 1)
      (deny default)
      (allow process-fork process-exec sysctl-read pseudo-tty file-read-metadata)
      (allow signal process-info* (target same-sandbox))
      (allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
      (allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
      (allow file-read* file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/tty") (subpath "/dev/fd"))
      (allow file-ioctl (regex #"^/dev/ttys[0-9]+$"))
      """;

  /** The one Unix socket in it is the system's name resolver. */
  private static final String NETWORK =
      """
      (allow network-bind network-inbound (local ip))
      (allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
      (allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
      """;

  @Override
  public String name() {
    return "Seatbelt";
  }

  @Override
  public void check(Layout layout) {}

  @Override
  public Child start(Program program, Layout layout) throws IOException {
    var temp = TempFolder.beside(layout.home());
    Program confined =
        CommandHome.movedTo(layout.home(), temp.path(), program)
            .behind(List.of(LAUNCHER.toString(), "-p", profile(layout, temp.path())));
    return PortableChild.start(confined, (_, _) -> temp.remove());
  }

  /** A later rule overrides an earlier one. */
  static String profile(Layout layout, Path temp) {
    return BASE
        + rules(
            "allow file-read*",
            "subpath",
            Stream.concat(layout.readable().stream(), layout.roots().stream().map(Root::path)))
        + rules(
            "allow file-write*",
            "subpath",
            layout.roots().stream().filter(Root::writable).map(Root::path))
        + rules("deny file-write-unlink", "literal", layout.pinned().stream())
        + rules("deny file-write*", "subpath", layout.readOnly().stream())
        + rules("deny file-read* file-write*", "subpath", layout.hidden().stream())
        + rules("allow file-read* file-write*", "subpath", Stream.of(layout.home(), temp))
        + (layout.network() ? NETWORK : "");
  }

  private static String rules(String action, String filter, Stream<Path> paths) {
    return paths
        .map(path -> path.toString().replace("\\", "\\\\").replace("\"", "\\\""))
        .map(quoted -> "(%s (%s \"%s\"))\n".formatted(action, filter, quoted))
        .collect(joining());
  }
}
