package dev.fleetbridge.cli.pack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.runtime.Version;
import dev.fleetbridge.runtime.install.Archives;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** Fills a folder with the archives of this installation, their hashes and the install script. */
public record Packer(Archives target) {
  private static final String NAME = "fleetbridge-" + Version.CURRENT;
  private static final List<String> PARTS =
      List.of(
          "bin",
          "lib",
          "browser-extension",
          "docs",
          "configs",
          "LICENSE",
          "README.md",
          "CHANGELOG.md");

  /** Returns the archives. */
  public List<Path> pack() throws IOException {
    Path scratch = Files.createTempDirectory(Files.createDirectories(target.folder()), ".packing");
    try {
      Map<String, String> sums = fill(scratch);
      Files.deleteIfExists(target.folder().resolve(Archives.SOURCE));
      for (String name :
          Stream.concat(sums.keySet().stream(), Stream.of(Archives.SUMS, Archives.SOURCE))
              .toList()) {
        Files.move(
            scratch.resolve(name), target.folder().resolve(name), StandardCopyOption.ATOMIC_MOVE);
      }
      return sums.keySet().stream()
          .filter(name -> name.startsWith(NAME))
          .map(target.folder()::resolve)
          .toList();
    } finally {
      PathUtils.deleteDirectory(scratch);
    }
  }

  private static Map<String, String> fill(Path folder) throws IOException {
    String build = Archives.installedBuild();
    var contents = new LinkedHashMap<String, Path>();
    PARTS.stream()
        .map(Installation.distribution()::resolve)
        .filter(Files::exists)
        .forEach(part -> contents.put(NAME + "/" + part.getFileName(), part));
    var sums = new LinkedHashMap<String, String>();
    String plain = Tarball.write(folder.resolve(NAME + ".tar.gz"), contents);
    sums.put(NAME + ".tar.gz", plain);

    String selfContained = plain;
    Optional<Path> runtime = TrimmedRuntime.get(folder.resolve("runtime"));
    if (runtime.isPresent()) {
      String name = NAME + "-" + platform() + ".tar.gz";
      contents.put(NAME + "/runtime", runtime.get());
      selfContained = Tarball.write(folder.resolve(name), contents);
      sums.put(name, selfContained);
    }

    byte[] script = script(plain, selfContained).getBytes(UTF_8);
    Files.write(folder.resolve(Archives.SCRIPT), script);
    sums.put(Archives.SCRIPT, Sha256.hex(script));
    Files.writeString(
        folder.resolve(Archives.SUMS),
        sums.entrySet().stream()
            .map(sum -> sum.getValue() + "  " + sum.getKey() + "\n")
            .collect(joining()));
    Files.writeString(folder.resolve(Archives.SOURCE), build);
    return sums;
  }

  private static String script(String plain, String selfContained) throws IOException {
    try (InputStream template = requireNonNull(Packer.class.getResourceAsStream(Archives.SCRIPT))) {
      return new String(template.readAllBytes(), UTF_8)
          .replace("@NAME@", NAME)
          .replace("@PLATFORM@", platform())
          .replace("@PLAIN@", plain)
          .replace("@SELF_CONTAINED@", selfContained);
    }
  }

  /** As the install script derives it from uname. */
  private static String platform() {
    String os = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ", -1)[0];
    return (os.equals("mac") ? "darwin" : os)
        + "-"
        + System.getProperty("os.arch").replace("amd64", "x86_64");
  }
}
