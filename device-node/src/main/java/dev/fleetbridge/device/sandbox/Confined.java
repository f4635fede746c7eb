package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.sandbox.spawn.Child;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A running command, and the checks that go on for as long as it runs. */
public final class Confined {
  private static final int MAX_NOTES = 10;
  private static final long END_LIMIT_SECONDS = 15;

  private final Child child;
  private final @Nullable Vigil vigil;
  private final Predicate<Long> othersWorkedSince;
  private final BlockingQueue<String> notes = new ArrayBlockingQueue<>(MAX_NOTES);
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  private long lastReviewNanos = System.nanoTime();

  /**
   * A command that has just started.
   *
   * @param vigil null with the sandbox off
   * @param othersWorkedSince whether another command may have made files since a nanoTime
   */
  Confined(Child child, @Nullable Vigil vigil, Predicate<Long> othersWorkedSince) {
    this.child = child;
    this.vigil = vigil;
    this.othersWorkedSince = othersWorkedSince;
  }

  public boolean isSandboxed() {
    return vigil != null;
  }

  boolean isGuarded() {
    return vigil != null && vigil.guardsProtectedFiles();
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
    if (ended.isDone() || vigil == null) {
      return;
    }
    long since = lastReviewNanos;
    lastReviewNanos = System.nanoTime();
    vigil.reasonToEnd(child.pid(), () -> othersWorkedSince.test(since)).ifPresent(this::end);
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
    if (vigil != null) {
      vigil.setAsideNewFiles(this::note);
    }
  }

  /** Adds to what the caller hears of. Past a few, notes are dropped. */
  public void note(String sentence) {
    var _ = notes.offer(sentence);
  }
}
