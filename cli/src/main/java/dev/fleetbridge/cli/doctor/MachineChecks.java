package dev.fleetbridge.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** What any node needs of its machine. */
final class MachineChecks {
  private static final Duration SOON = Duration.ofDays(14);

  private MachineChecks() {}

  /** The launcher has refused any Java before 25. */
  static Finding java() {
    String java = "Java " + Runtime.version() + " at " + System.getProperty("java.home");
    String encoding = System.getProperty("sun.jnu.encoding");
    if (!Installation.IS_WINDOWS && !UTF_8.name().equalsIgnoreCase(encoding)) {
      return Finding.failed(
          "jdk", java + " reads file names as " + encoding + ".", "Install the C.UTF-8 locale.");
    }
    return ModuleLayer.boot().findModule("java.desktop").isPresent()
        ? Finding.ok("jdk", java + ".")
        : Finding.failed(
            "jdk",
            java + " lacks the module java.desktop.",
            "Set JAVA_HOME to a full JDK, or use the self-contained archive.");
  }

  static List<Finding> keyPermissions(Home home) throws IOException {
    if (Files.notExists(home.keys()) || Installation.IS_WINDOWS) {
      return List.of();
    }
    try (Stream<Path> keys = Files.list(home.keys())) {
      for (Path path : Stream.concat(Stream.of(home.folder(), home.keys()), keys).toList()) {
        if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(path))
            .endsWith("------")) {
          return List.of(
              Finding.failed(
                  "keys",
                  "Other users have access to " + path + ".",
                  "Run: chmod -R go= " + Installation.quoted(home.folder().toString())));
        }
      }
    }
    return List.of(Finding.ok("keys", "Only this user can read " + home.keys() + "."));
  }

  static Finding validity(String whose, X509Certificate certificate, String renewal) {
    Instant now = Instant.now();
    Instant from = certificate.getNotBefore().toInstant();
    Instant until = certificate.getNotAfter().toInstant().truncatedTo(ChronoUnit.SECONDS);
    if (now.isBefore(from)) {
      return Finding.failed(
          "certificates",
          whose + " is not valid before " + from + ".",
          "Correct this machine's clock.");
    }
    if (now.isAfter(until)) {
      return Finding.failed("certificates", whose + " ran out at " + until + ".", renewal);
    }
    return now.plus(SOON).isAfter(until)
        ? Finding.warning("certificates", whose + " runs out at " + until + ".", renewal)
        : Finding.ok("certificates", whose + " is valid until " + until + ".");
  }

  static Finding clock(Duration ahead, String reference) {
    long seconds = ahead.abs().toSeconds();
    String detail =
        "This clock is %d s %s %s."
            .formatted(seconds, ahead.isNegative() ? "behind" : "ahead of", reference);
    // Further off, sign-in codes and signed requests fail, and the audit logs disagree.
    return seconds <= 30
        ? Finding.ok("clock", detail)
        : Finding.failed(
            "clock",
            detail,
            "Turn on time synchronisation, such as with `timedatectl set-ntp true`.");
  }
}
