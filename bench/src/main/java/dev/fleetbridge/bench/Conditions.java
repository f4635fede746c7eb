package dev.fleetbridge.bench;

import dev.fleetbridge.bench.client.Reply;
import dev.fleetbridge.bench.systems.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;

/** What the figures were taken on, for the line under the table. */
final class Conditions {
  private Conditions() {}

  static String describe(Lab lab, boolean quick, long seed) throws Exception {
    var facts = new StringJoiner(", ", quick ? "A quick run, so only rough. " : "", ".");
    facts.add("Seed " + seed);
    facts.add(Runtime.getRuntime().availableProcessors() + " cores of " + processor());
    facts.add("Linux " + System.getProperty("os.version"));
    facts.add(Files.getFileStore(lab.folder("home")).type());
    facts.add("Java " + System.getProperty("java.version"));
    if ("off".equals(System.getenv("FLEETBRIDGE_AOT"))) {
      facts.add("no AOT cache");
    }
    facts.add("Node " + lab.run("node", "--version").text().strip());
    Reply.JSON
        .readTree(lab.peers().resolveSibling("package.json").toFile())
        .path("dependencies")
        .forEachEntry(
            (name, version) -> facts.add(name.replaceAll(".*/", "") + " " + version.asText()));
    return facts.toString();
  }

  private static String processor() throws IOException {
    return Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst()
        .orElse(System.getProperty("os.arch"));
  }
}
