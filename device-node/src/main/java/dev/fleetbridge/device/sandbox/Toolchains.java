package dev.fleetbridge.device.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The folders behind a PATH: each entry, and the parts of its installation that programs need. */
final class Toolchains {
  private static final Set<String> PROGRAM_FOLDERS = Set.of("bin", "sbin", "shims");
  private static final List<String> PARTS =
      List.of(
          "bin",
          "lib",
          "lib64",
          "libexec",
          "include",
          "share",
          "jmods",
          "release",
          "pyvenv.cfg",
          "versions",
          "version",
          "plugins",
          "pyenv.d",
          "rbenv.d");

  /** Parts with names that an application's data has too, by a file that shows a toolchain. */
  private static final Map<String, List<String>> PARTS_BY_SIGN =
      Map.of(
          "bin/java", List.of("conf"),
          "bin/mvn", List.of("conf", "boot"),
          "bin/go", List.of("pkg", "src", "go.env", "VERSION"),
          "bin/rustup", List.of("../.rustup"),
          "conda-meta", List.of("ssl"));

  private final Path userHome;
  private final Set<Path> found = new LinkedHashSet<>();

  private Toolchains(Path userHome) {
    this.userHome = userHome;
  }

  /** Never the user's home, a folder above it, or the data under ~/.local/share. */
  static Set<Path> behind(List<Path> path, Path userHome) {
    var toolchains = new Toolchains(userHome);
    for (Path folder : path) {
      toolchains.addProgramFolder(folder);
      if (!Set.of("/bin", "/sbin", "/usr/bin", "/usr/sbin").contains(folder.toString())) {
        toolchains.addLinkTargets(folder);
      }
    }
    return toolchains.found;
  }

  private void addProgramFolder(Path folder) {
    Path prefix = folder.getParent();
    if (prefix == null || holdsHome(folder) || !Files.isDirectory(folder)) {
      return;
    }
    found.add(folder);
    if (!PROGRAM_FOLDERS.contains(String.valueOf(folder.getFileName())) || holdsHome(prefix)) {
      return;
    }
    var parts = new ArrayList<>(prefix.endsWith(".local") ? List.of("lib") : PARTS);
    PARTS_BY_SIGN.forEach(
        (sign, more) -> parts.addAll(Files.exists(prefix.resolve(sign)) ? more : List.of()));
    parts.stream()
        .map(part -> prefix.resolve(part).normalize())
        .filter(Files::exists)
        .forEach(found::add);
  }

  /** Installers often put only a link on the PATH. */
  private void addLinkTargets(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path link :
          entries
              .filter(Files::isSymbolicLink)
              .filter(Files::isRegularFile)
              .filter(Files::isExecutable)
              .toList()) {
        Path target = link.resolveSibling(Files.readSymbolicLink(link)).normalize();
        Path targetFolder = requireNonNull(target.getParent());
        if (targetFolder.endsWith("bin")) {
          addProgramFolder(targetFolder);
        } else if (!holdsHome(folder)) {
          found.add(target);
        }
      }
    } catch (IOException | UncheckedIOException missingOrClosed) {
      // Then no program can be run from it either.
    }
  }

  private boolean holdsHome(Path folder) {
    try {
      return userHome.startsWith(folder) || userHome.toRealPath().startsWith(folder.toRealPath());
    } catch (IOException missing) {
      return false;
    }
  }
}
