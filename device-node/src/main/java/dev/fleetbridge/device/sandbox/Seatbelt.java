package dev.fleetbridge.device.sandbox;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.sandbox.broker.Notes;
import dev.fleetbridge.device.sandbox.spawn.PortableChild;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.policy.files.PathRules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Confines a command on macOS, with a profile that denies all that it does not name. */
record Seatbelt(PathRules names) implements Backend {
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
  public Confined start(Program program, Layout layout) throws IOException {
    var temp = TempFolder.beside(layout.home());
    Program confined =
        CommandHome.movedTo(layout.home(), temp.path(), program)
            .behind(List.of(LAUNCHER.toString(), "-p", profile(layout, temp.path())));
    return new Confined(
        PortableChild.start(confined, (_, _) -> temp.remove()), layout, new Notes());
  }

  /** A later rule overrides an earlier one. */
  String profile(Layout layout, Path temp) {
    return BASE
        + rules(
            "allow file-read*",
            "subpath",
            Stream.concat(layout.readable().stream(), layout.roots().stream().map(Root::path)))
        + rules(
            "allow file-write*",
            "subpath",
            layout.roots().stream().filter(Root::writable).map(Root::path))
        + rulesForNewFiles(layout)
        + rules("deny file-write-unlink", "literal", layout.pinned().stream())
        + rules("deny file-write*", "subpath", layout.readOnly().stream())
        + rules("deny file-read* file-write*", "subpath", layout.hidden().stream())
        + rules("allow file-read* file-write*", "subpath", Stream.of(layout.home(), temp))
        + (layout.network() ? NETWORK : "");
  }

  /** These go by name, so they also hold for what appears while the command runs. */
  private String rulesForNewFiles(Layout layout) {
    PathRules.Expressions all = names.expressions();
    String hidden =
        anyOf(all.hidden())
            + (all.exempt().isEmpty() ? "" : " (require-not " + anyOf(all.exempt()) + ")");
    var text = new StringBuilder();
    for (Root root : layout.roots()) {
      String inRoot = "(require-all (subpath " + quoted(root.path()) + ") ";
      text.append("(deny file-read-data file-write* " + inRoot + hidden + "))\n");
      if (layout.guardsProtected()) {
        text.append("(deny file-write* " + inRoot + anyOf(all.runLater()) + "))\n");
      }
    }
    return text.toString();
  }

  private static String anyOf(List<String> expressions) {
    return expressions.stream()
        .map(expression -> "(regex #\"" + expression + "\")")
        .collect(joining(" ", "(require-any ", ")"));
  }

  private static String rules(String action, String filter, Stream<Path> paths) {
    return paths
        .map(path -> "(%s (%s %s))\n".formatted(action, filter, quoted(path)))
        .collect(joining());
  }

  private static String quoted(Path path) {
    return '"' + path.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
