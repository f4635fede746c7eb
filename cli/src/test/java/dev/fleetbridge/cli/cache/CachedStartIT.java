package dev.fleetbridge.cli.cache;

import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class CachedStartIT {
  @TempDir Path folder;

  @Test
  void a_later_start_takes_its_libraries_from_the_cache_and_touches_no_signed_jar() {
    try (var machine = new Machine(folder)) {
      String[] up = {"up", "--port", "0", "--device-port", "0"};
      machine.start(up).awaitLog("is up").stop();
      Path log = folder.resolve("classes.log");
      machine
          .start(Map.of("FLEETBRIDGE_JAVA_OPTS", "-Xlog:class+load:file=" + log), up)
          .awaitLog("is up")
          .kill();

      var byCached =
          Machine.read(log)
              .lines()
              .collect(partitioningBy(line -> line.contains("shared objects file")));

      assertThat(byCached.get(true)).anyMatch(line -> line.contains(" picocli.CommandLine "));
      assertThat(pekkoLambdas(byCached.get(false)))
          .isLessThan(pekkoLambdas(byCached.get(true)) / 4);
      assertThat(byCached.get(false)).noneMatch(line -> line.contains("bouncycastle"));
    }
  }

  @Test
  void every_copied_class_passes_the_verifier() throws Exception {
    Path libraries = Machine.LAUNCHER.getParent().resolveSibling("lib");
    Path jar = folder.resolve("copies.jar");
    CacheableCopies.write(libraries, jar);
    var classPath = new ArrayList<>(List.of(jar.toUri().toURL()));
    try (var jars = Files.newDirectoryStream(libraries)) {
      for (Path library : jars) {
        classPath.add(library.toUri().toURL());
      }
    }

    try (var loader =
            new URLClassLoader(
                classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        var copies = new ZipFile(jar.toFile())) {
      int verified = 0;
      for (ZipEntry entry : Collections.list(copies.entries())) {
        verified +=
            links(entry.getName().replaceFirst("\\.class$", "").replace('/', '.'), loader) ? 1 : 0;
      }
      assertThat(verified).isGreaterThan(copies.size() * 9 / 10);
    }
  }

  /** Listing a class's methods makes the JVM verify it. */
  private static boolean links(String name, ClassLoader loader) throws ClassNotFoundException {
    try {
      return Class.forName(name, false, loader).getDeclaredMethods().length > 0;
    } catch (NoClassDefFoundError needsAnOptionalLibrary) {
      return false;
    }
  }

  private static long pekkoLambdas(List<String> lines) {
    return lines.stream()
        .filter(line -> line.contains(" org.apache.pekko.") && line.contains("$$Lambda"))
        .count();
  }
}
