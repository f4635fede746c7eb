package dev.fleetbridge.device.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.spi.ToolProvider;

/**
 * Starts {@link EndlessWriter} from an archive of its classes, so that a hundred starts are cheap.
 */
final class WriterLauncher {
  private final String classPath;
  private final Path archive;

  /** Records the archive in one round of writes on a base folder that is ready for them. */
  WriterLauncher(Path base) throws Exception {
    var jars = new ArrayList<String>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty()) {
        jars.add(asJar(entry, base.resolve(jars.size() + ".jar").toString()));
      }
    }
    classPath = String.join(File.pathSeparator, jars);
    archive = base.resolve("classes.jsa");
    assertThat(start("-XX:ArchiveClassesAtExit=", base, 1, 1).waitFor()).isZero();
  }

  Process start(Path base, int first) throws IOException {
    return start("-XX:SharedArchiveFile=", base, first, Integer.MAX_VALUE);
  }

  private Process start(String archiveFlag, Path base, int first, int last) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            archiveFlag + archive,
            "-Xlog:disable",
            "-Xmx128m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-cp",
            classPath,
            EndlessWriter.class.getName(),
            base.toString(),
            String.valueOf(first),
            String.valueOf(last))
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  /** The JVM archives no class from a folder. */
  private static String asJar(String entry, String jar) {
    if (!Files.isDirectory(Path.of(entry))) {
      return entry;
    }
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    assertThat(tool.run(System.out, System.err, "-c0f", jar, "-C", entry, ".")).isZero();
    return jar;
  }
}
