package dev.fleetbridge.cli.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import dev.fleetbridge.runtime.config.StoredJson;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The node that runs from a home, once it is ready: what `stop` and `restart` need to know.
 *
 * @param arguments start it again with the same flags
 * @param service whether a service manager runs it
 */
public record RunningNode(long pid, List<String> arguments, boolean service) {
  /** Set to "service" or "background" by whatever starts a node that has no terminal. */
  public static final String STARTED_BY = "FLEETBRIDGE_STARTED_BY";

  public static final String SERVICE = "service";
  public static final String BACKGROUND = "background";

  /** Taken after the record is written, so that a reader never sees an earlier process's id. */
  private static final String LOCK = "ready";

  static NodeLock publish(Home home, List<String> arguments) throws IOException {
    String startedBy = System.getenv(STARTED_BY);
    StoredJson.write(
        fileOf(home),
        new RunningNode(ProcessHandle.current().pid(), arguments, SERVICE.equals(startedBy)));
    if (BACKGROUND.equals(startedBy)) {
      // Nobody reads it any more, and the log has the rest.
      System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    }
    return NodeLock.acquire(home, LOCK);
  }

  public static Optional<RunningNode> find(Home home) throws IOException {
    return NodeLock.isHeld(home, LOCK)
        ? Optional.of(StoredJson.read(fileOf(home), RunningNode.class))
        : Optional.empty();
  }

  /** Says so if it was started with flags that the config files do not hold. */
  public Optional<String> overrides() {
    return arguments.stream().anyMatch(word -> word.startsWith("--"))
        ? Optional.of(
            "The flags of this run come before the config files: " + String.join(" ", arguments))
        : Optional.empty();
  }

  private static Path fileOf(Home home) {
    return home.run().resolve("node.json");
  }
}
