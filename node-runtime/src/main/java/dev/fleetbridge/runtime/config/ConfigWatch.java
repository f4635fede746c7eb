package dev.fleetbridge.runtime.config;

import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that a config file has changed. It looks at the file's attributes, which also follows a
 * file that is a link or on a network disk, and needs no thread of its own.
 */
public final class ConfigWatch implements Runnable {
  public static final Duration EVERY = Duration.ofMillis(500);

  private static final Logger LOG = LoggerFactory.getLogger(ConfigWatch.class);

  private record Stamp(FileTime modified, long bytes, @Nullable Object key) {}

  private final Path file;
  private final Runnable reload;
  private final AtomicBoolean reloading = new AtomicBoolean();
  private @Nullable Stamp seen;
  private @Nullable Stamp loaded;

  public ConfigWatch(Path file, Runnable reload) {
    this.file = file;
    this.reload = reload;
    // A file written this lately may have changed since the policy in force was read from it.
    Instant started = ProcessHandle.current().info().startInstant().orElse(Instant.EPOCH);
    Stamp now = stamp();
    loaded = now != null && now.modified().toInstant().isBefore(started) ? now : null;
  }

  /**
   * A file must look the same twice, so that one which an editor is half way through is not read.
   */
  @Override
  public void run() {
    Stamp now = stamp();
    if (now != null
        && now.equals(seen)
        && !now.equals(loaded)
        && reloading.compareAndSet(false, true)) {
      loaded = now;
      Pools.daemons("policy-reload").newThread(this::reloadOrKeep).start();
    }
    seen = now;
  }

  private void reloadOrKeep() {
    try {
      reload.run();
    } catch (RuntimeException invalid) {
      LOG.warn("The policy in force stays. {}", Failures.problemOf(invalid).message());
    } finally {
      reloading.set(false);
    }
  }

  private @Nullable Stamp stamp() {
    try {
      var attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return new Stamp(attributes.lastModifiedTime(), attributes.size(), attributes.fileKey());
    } catch (IOException missing) {
      return null;
    }
  }
}
