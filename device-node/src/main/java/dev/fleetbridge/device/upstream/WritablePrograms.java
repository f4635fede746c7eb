package dev.fleetbridge.device.upstream;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.sandbox.Blindfold;
import dev.fleetbridge.device.sandbox.spawn.SearchPath;
import dev.fleetbridge.device.upstream.transport.Children;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** An assistant that can edit a server's program can do all that the server can. */
final class WritablePrograms {
  private WritablePrograms() {}

  /** They are never looked for in a folder that tools can write. */
  static Children childrenFor(DeviceSettings settings, Roots roots) {
    List<Path> trusted =
        SearchPath.of(System.getenv()).folders().stream()
            .filter(folder -> !isWritable(folder, roots))
            .toList();
    return new Children(new Blindfold(settings.home().outermost(), new SearchPath(trusted)));
  }

  static List<String> warningsAbout(Recipe recipe, Roots roots) {
    return recipe
        .namedPaths()
        .filter(path -> Files.isRegularFile(path) && isWritable(path, roots))
        .map(
            path ->
                "The upstream server %s runs with %s, which tools can change. Move it out of the writable roots."
                    .formatted(recipe.name(), path))
        .toList();
  }

  private static boolean isWritable(Path path, Roots roots) {
    return roots.all().stream().anyMatch(root -> root.writable() && path.startsWith(root.path()));
  }
}
