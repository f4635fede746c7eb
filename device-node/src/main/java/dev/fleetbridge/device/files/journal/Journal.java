package dev.fleetbridge.device.files.journal;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder of changes in the node's home, one file each, and how long they stay. */
public final class Journal {
  private final Path folder;
  private final FilesystemPolicy.Journal limits;
  private final InstantSource clock;
  private final AtomicLong lastMicros = new AtomicLong();

  /** Oldest first. Other processes may share the folder, so each sweep counts it anew. */
  private final ArrayDeque<Kept> kept = new ArrayDeque<>();

  private long keptBytes;

  private record Kept(ChangeName name, long bytes) {}

  public Journal(Home home, FilesystemPolicy.Journal limits, InstantSource clock) {
    folder = home.folder().resolve("journal");
    this.limits = limits;
    this.clock = clock;
  }

  /** Forgets whatever is past the limits. */
  public synchronized void sweep() throws IOException {
    kept.clear();
    keptBytes = 0;
    for (ChangeName name : finished()) {
      lastMicros.accumulateAndGet(name.micros(), Math::max);
      remember(name, pathOf(name).toFile().length());
    }
    forgetOldest();
  }

  /** Forgets every finished change, and says how many there were. */
  public synchronized int purge() throws IOException {
    sweep();
    int count = kept.size();
    while (!kept.isEmpty()) {
      forgetFirst();
    }
    return count;
  }

  /** How many changes the last sweep and those since have left. */
  public synchronized int count() {
    return kept.size();
  }

  public synchronized long bytes() {
    return keptBytes;
  }

  ChangeName newName(String caller, String id, @Nullable String undoes) throws IOException {
    if (!Files.isDirectory(folder)) {
      PrivateFiles.createFolder(folder);
      PrivateFiles.syncFolder(requireNonNull(folder.getParent()));
    }
    long now = ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant());
    return new ChangeName(
        lastMicros.updateAndGet(last -> Math.max(now, last + 1)),
        ChangeName.ownerOf(caller),
        Handles.keyOf(id),
        undoes == null ? "" : Handles.keyOf(undoes),
        false);
  }

  synchronized void finish(ChangeName name, long bytes) throws IOException {
    Files.move(pathOf(name), pathOf(name.asFinished()), StandardCopyOption.ATOMIC_MOVE);
    remember(name.asFinished(), bytes);
    forgetOldest();
  }

  void discard(ChangeName name) throws IOException {
    Files.deleteIfExists(pathOf(name));
  }

  void syncNames() throws IOException {
    PrivateFiles.syncFolder(folder);
  }

  ChangeFile open(ChangeName name) throws IOException {
    FileChannel channel = FileChannel.open(pathOf(name));
    try {
      ChangeFile file = ChangeFile.read(pathOf(name), channel);
      if (file == null) {
        throw new EOFException(pathOf(name) + " is damaged");
      }
      return file;
    } catch (IOException failure) {
      channel.close();
      throw failure;
    }
  }

  Path pathOf(ChangeName name) {
    return folder.resolve(name.fileName());
  }

  /** The changes that have been made, oldest first. */
  List<ChangeName> finished() throws IOException {
    return names(".change");
  }

  /** The changes that are in progress or were interrupted, oldest first. */
  List<ChangeName> unfinished() throws IOException {
    return names(".pending");
  }

  private List<ChangeName> names(String suffix) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().endsWith(suffix))
          .flatMap(file -> ChangeName.parse(String.valueOf(file.getFileName())).stream())
          .sorted(Comparator.comparingLong(ChangeName::micros))
          .toList();
    }
  }

  private void remember(ChangeName name, long bytes) {
    kept.add(new Kept(name, bytes));
    keptBytes += bytes;
  }

  /** The newest change outlives the size limit, since its caller was told it can be undone. */
  private void forgetOldest() throws IOException {
    Instant oldest = clock.instant().minus(Duration.ofDays(limits.keepDays()));
    while (!kept.isEmpty()
        && (kept.size() > limits.maxChanges()
            || (keptBytes > limits.maxBytes() && kept.size() > 1)
            || kept.getFirst().name().at().isBefore(oldest))) {
      forgetFirst();
    }
  }

  private void forgetFirst() throws IOException {
    Kept first = kept.removeFirst();
    keptBytes -= first.bytes();
    discard(first.name());
  }
}
