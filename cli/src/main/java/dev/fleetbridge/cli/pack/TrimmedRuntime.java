package dev.fleetbridge.cli.pack;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.runtime.install.Installation;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.spi.ToolProvider;

/** The parts of this Java that Fleetbridge and its libraries use. */
final class TrimmedRuntime {
  private static final List<String> MODULES =
      List.of(
          "java.base",
          "java.desktop",
          "java.instrument",
          "java.logging",
          "java.management",
          "java.naming",
          "java.net.http",
          "java.security.jgss",
          "java.security.sasl",
          "java.sql",
          "java.xml",
          "java.xml.crypto",
          "jdk.charsets",
          "jdk.jfr",
          "jdk.localedata",
          "jdk.management",
          "jdk.net",
          "jdk.unsupported",
          "jdk.zipfs");

  private TrimmedRuntime() {}

  /** The installation's own runtime, or one made at the scratch path. Empty if this Java cannot. */
  static Optional<Path> get(Path scratch) {
    Path bundled = Installation.distribution().resolve("runtime");
    if (Files.isDirectory(bundled)) {
      return Optional.of(bundled);
    }
    var said = new StringWriter();
    var out = new PrintWriter(said);
    int exitCode =
        ToolProvider.findFirst("jlink")
            .map(
                jlink ->
                    jlink.run(
                        out,
                        out,
                        "--add-modules",
                        String.join(",", MODULES),
                        "--no-header-files",
                        "--no-man-pages",
                        "--output",
                        scratch.toString()))
            .orElse(-1);
    if (exitCode != 0) {
      Terminal.guide(
          "This Java cannot make a runtime with jlink, so there is only the plain archive. Use a full JDK, with its jmods. "
              + said);
    }
    return exitCode == 0 ? Optional.of(scratch) : Optional.empty();
  }
}
