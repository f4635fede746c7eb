package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.sandbox.spawn.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A running command, and the checks that go on for as long as it runs. */
public final class Confined {
  private static final int MAX_NOTES = 10;
  private static final long END_LIMIT_SECONDS = 15;

  private final Child child;
  private final boolean sandboxed;
  private final @Nullable NewProtectedFiles newFiles;
  private final Map<Path, Object> secrets;
  private final BlockingQueue<String> notes = new ArrayBlockingQueue<>(MAX_NOTES);
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  /** A command that runs with the sandbox off. */
  Confined(Child child) {
    this(child, null, Map.of(), false);
  }

  /**
   * A sandboxed command.
   *
   * @param newFiles null if it may change protected files
   * @param secrets what is hidden from it, each with its identity on disk
   */
  Confined(Child child, @Nullable NewProtectedFiles newFiles, Map<Path, Object> secrets) {
    this(child, newFiles, secrets, true);
  }

  private Confined(
      Child child,
      @Nullable NewProtectedFiles newFiles,
      Map<Path, Object> secrets,
      boolean sandboxed) {
    this.sandboxed = sandboxed;
    this.child = child;
    this.newFiles = newFiles;
    this.secrets = secrets;
  }

  static Map<Path, Object> identitiesOf(Collection<Path> paths) {
    var identities = new HashMap<Path, Object>();
    for (Path path : paths) {
      try {
        BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
        // A new file may get the inode of the one that it replaces.
        identities.put(path, Arrays.asList(file.fileKey(), file.creationTime()));
      } catch (IOException gone) {
        // Then there is nothing to see.
      }
    }
    return identities;
  }

  public boolean isSandboxed() {
    return sandboxed;
  }

  boolean isGuarded() {
    return newFiles != null;
  }

  public Child child() {
    return child;
  }

  /** As {@link Child#awaitEnd}, with a last look at what the command left. */
  public int awaitEnd() throws IOException {
    try {
      return child.awaitEnd();
    } finally {
      synchronized (this) {
        try {
          setAsideNewFiles();
        } finally {
          ended.complete(null);
        }
      }
    }
  }

  /** For calling now and then while it runs. It may block on the disk. */
  public synchronized void review() {
    if (ended.isDone()) {
      return;
    }
    identitiesOf(secrets.keySet())
        .forEach(
            (path, identity) -> {
              if (!identity.equals(secrets.get(path))) {
                end("the hidden " + path + " was replaced from outside, which uncovers it");
              }
            });
    setAsideNewFiles();
  }

  /** What the caller should hear of, once. */
  public List<String> takeNotes() {
    var taken = new ArrayList<String>();
    notes.drainTo(taken);
    return taken;
  }

  CompletableFuture<Void> ended() {
    return ended;
  }

  void endAndWait(String reason) {
    end(reason);
    ended.copy().orTimeout(END_LIMIT_SECONDS, TimeUnit.SECONDS).join();
  }

  private void end(String reason) {
    note("The command was ended because " + reason + ". Start it again if it is still wanted.");
    child.kill();
  }

  private void setAsideNewFiles() {
    if (newFiles != null) {
      newFiles.setAside(this::note);
    }
  }

  /** Adds to what the caller hears of. Past a few, notes are dropped. */
  public void note(String sentence) {
    var _ = notes.offer(sentence);
  }
}
