package dev.fleetbridge.device.sandbox.spawn;

import dev.fleetbridge.policy.windows.WindowsLaunchers;
import dev.fleetbridge.runtime.install.Installation;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The folders of a PATH variable. Relative ones are left out, since they would make a name mean
 * whatever lies in the current folder.
 */
public record SearchPath(List<Path> folders) {

  public static SearchPath of(Map<String, String> environment) {
    return new SearchPath(
        environment.entrySet().stream()
            .filter(
                variable ->
                    Installation.IS_WINDOWS
                        ? variable.getKey().equalsIgnoreCase("PATH")
                        : variable.getKey().equals("PATH"))
            .flatMap(
                variable ->
                    Stream.of(variable.getValue().replace("\"", "").split(File.pathSeparator, -1)))
            .map(Path::of)
            .filter(Path::isAbsolute)
            .map(Path::normalize)
            .distinct()
            .toList());
  }

  /** The executable that a name stands for, or that a path from the given folder leads to. */
  public Optional<Path> find(String program, Path cwd) {
    boolean isPath = program.contains("/") || program.contains(File.separator);
    List<String> names =
        Installation.IS_WINDOWS ? WindowsLaunchers.fileNamesOf(program) : List.of(program);
    return (isPath ? Stream.of(cwd) : folders.stream())
        .flatMap(folder -> names.stream().map(folder::resolve))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }
}
