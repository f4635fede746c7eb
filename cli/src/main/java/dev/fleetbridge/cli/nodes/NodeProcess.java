package dev.fleetbridge.cli.nodes;

import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The process that is the node of a home, from before it is ready until it has exited. */
public final class NodeProcess {
  /** Taken after the id is written, so that a reader never sees an earlier process's. */
  private static final String WRITTEN = "pid";

  /** Never closed. A lock that nothing refers to would be. */
  private static final List<NodeLock> HELD = new ArrayList<>();

  private NodeProcess() {}

  /** Makes it this process, or refuses if it is another. */
  static synchronized void become(Home home) throws IOException {
    HELD.add(NodeLock.acquire(home, "node"));
    Files.writeString(fileOf(home), Long.toString(ProcessHandle.current().pid()));
    HELD.add(NodeLock.acquire(home, WRITTEN));
  }

  public static Optional<Long> find(Home home) throws IOException {
    return NodeLock.isHeld(home, WRITTEN)
        ? Optional.of(Long.parseLong(Files.readString(fileOf(home))))
        : Optional.empty();
  }

  private static Path fileOf(Home home) {
    return home.run().resolve("pid");
  }
}
