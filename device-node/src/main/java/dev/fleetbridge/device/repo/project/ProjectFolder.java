package dev.fleetbridge.device.repo.project;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.repo.sources.SourceText;
import dev.fleetbridge.device.repo.sources.Sources;
import dev.fleetbridge.runtime.install.Installation;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder that may hold manifests, with the names in it. */
record ProjectFolder(Sources sources, Path path, Set<String> names) {
  /** One that cannot be listed holds nothing. */
  static ProjectFolder of(Sources sources, Path path) {
    try {
      return new ProjectFolder(
          sources,
          path,
          sources.inventory().view(path).select(true, true).entries().stream()
              .map(KnownEntry::name)
              .collect(Collectors.toSet()));
    } catch (DiskException unlisted) {
      return new ProjectFolder(sources, path, Set.of());
    }
  }

  boolean has(String... anyOf) {
    return Stream.of(anyOf).anyMatch(names::contains);
  }

  /** The text of those of the files that exist. */
  String text(String... files) {
    return Stream.of(files)
        .flatMap(file -> SourceText.at(sources.roots(), path.resolve(file)).stream())
        .collect(Collectors.joining("\n"));
  }

  /** This folder and those above it, where a monorepo keeps its lock file. */
  Stream<ProjectFolder> upwards() {
    return sources.upwardsFrom(path).map(folder -> of(sources, folder));
  }

  /** The project's own wrapper script for a program, or else the program. */
  String wrapperOr(String wrapper, String windowsEnding, String program) {
    String script = Installation.IS_WINDOWS ? wrapper + windowsEnding : wrapper;
    return has(script) ? "." + path.getFileSystem().getSeparator() + script : program;
  }
}
