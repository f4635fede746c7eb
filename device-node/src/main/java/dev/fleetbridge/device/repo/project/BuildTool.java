package dev.fleetbridge.device.repo.project;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One way of building a project, as found in its folder. */
sealed interface BuildTool permits Maven, Gradle, NodePackages, GoModule, Cargo, Python, Make {
  /** Of several that offer a check, the first is used. */
  static List<BuildTool> in(ProjectFolder folder) {
    return Stream.of(
            new Maven(folder),
            new Gradle(folder),
            new NodePackages(folder),
            new GoModule(folder),
            new Cargo(folder),
            new Python(folder),
            new Make(folder))
        .filter(tool -> tool.manifests().stream().anyMatch(folder::has))
        .map(BuildTool.class::cast)
        .toList();
  }

  String name();

  List<String> manifests();

  Optional<String> command(Check check);

  /** The command that runs only the tests that the changes reach, if this tool can tell. */
  Narrowed narrow(Changes changes) throws IOException;

  /** The names of the project's own scripts or targets. */
  default List<String> scripts() {
    return List.of();
  }
}
