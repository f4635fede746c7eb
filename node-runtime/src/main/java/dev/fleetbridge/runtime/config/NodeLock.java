package dev.fleetbridge.runtime.config;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Keeps a second process from running as the same node. The OS releases it if the holder dies. */
public final class NodeLock implements AutoCloseable {
  /** A probe holds the lock for an instant, which must not turn a starting node away. */
  private static final int ATTEMPTS = 5;

  private static final Duration PAUSE = Duration.ofMillis(20);

  private final FileChannel channel;

  private NodeLock(FileChannel channel) {
    this.channel = channel;
  }

  /** Takes the lock for "gateway" or "device", or refuses. */
  public static NodeLock acquire(Home home, String node) throws IOException {
    PrivateFiles.createFolder(home.folder());
    PrivateFiles.createFolder(home.run());
    var channel =
        FileChannel.open(fileOf(home, node), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (channel.tryLock() != null) {
        return new NodeLock(channel);
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    channel.close();
    throw new Refusal(
        ErrorCode.ALREADY_RUNNING,
        "A %s is already running from %s.".formatted(node, home.folder()),
        "Stop it first, or give this one a folder of its own with " + Home.VARIABLE + ".");
  }

  /** Whether another process holds the lock. Never ask in the holder: that would release it. */
  public static boolean isHeld(Home home, String node) throws IOException {
    try (var channel = FileChannel.open(fileOf(home, node), StandardOpenOption.READ)) {
      return channel.tryLock(0, Long.MAX_VALUE, true) == null;
    } catch (NoSuchFileException neverRan) {
      return false;
    }
  }

  private static Path fileOf(Home home, String node) {
    return home.run().resolve(node.concat(".lock"));
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
