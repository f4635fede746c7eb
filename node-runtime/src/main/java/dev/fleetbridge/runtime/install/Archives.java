package dev.fleetbridge.runtime.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A folder that `fleetbridge pack` has filled. An invite's install line holds the hash of the
 * script, and the script those of the archives, so they can travel in the clear.
 */
public record Archives(Path folder) {
  public static final String SCRIPT = "install.sh";

  /** In the format of sha256sum. */
  public static final String SUMS = "SHA256SUMS";

  /** Says which build they were made from. It is written last. */
  public static final String SOURCE = ".source";

  public static Archives ofBuild() {
    return new Archives(Installation.distribution().resolve("archives"));
  }

  /** For an installation that came without any, and may be read-only. */
  public static Archives in(Home home) {
    return new Archives(home.folder().resolve("archives"));
  }

  /** Those that hold the installed build, if there are any. */
  public static Optional<Archives> current(Home home) {
    return Installation.isKnown()
        ? Stream.of(ofBuild(), in(home)).filter(Archives::isCurrent).findFirst()
        : Optional.empty();
  }

  public static String installedBuild() throws IOException {
    try (Stream<Path> jars = Files.list(Installation.distribution().resolve("lib"))) {
      return Sha256.hex(
          jars.sorted()
              .map(Path::toFile)
              .map(jar -> jar.getName() + " " + jar.length() + " " + jar.lastModified())
              .collect(joining("\n"))
              .getBytes(UTF_8));
    }
  }

  public Optional<Path> fileWithHash(String hash) {
    return sums().entrySet().stream()
        .filter(file -> file.getValue().equals(hash))
        .map(file -> folder.resolve(file.getKey()))
        .findFirst();
  }

  /** One line for a POSIX shell that installs the program and joins. */
  public String installLine(Invite invite, String deviceAddress) {
    String hash = sums().get(SCRIPT);
    return "f=$(mktemp) && curl -fsSgo \"$f\" %s && echo \"%s  $f\" | sha256sum -c - && sh \"$f\" %s %s"
        .formatted(
            Installation.quoted("http://" + deviceAddress + "/" + hash),
            hash,
            Installation.quoted(deviceAddress),
            invite.encode());
  }

  private boolean isCurrent() {
    try {
      return Files.readString(folder.resolve(SOURCE)).equals(installedBuild());
    } catch (IOException none) {
      return false;
    }
  }

  private Map<String, String> sums() {
    try {
      return Files.readAllLines(folder.resolve(SUMS)).stream()
          .map(line -> line.split(" +", 2))
          .collect(Collectors.toMap(words -> words[1], words -> words[0]));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
