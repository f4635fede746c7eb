package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.sandbox.broker.Notes;
import dev.fleetbridge.device.sandbox.spawn.Child;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A running command, and what its sandbox has to say about it. */
public final class Confined {
  private static final long END_LIMIT_SECONDS = 15;

  private final Child child;
  private final @Nullable Layout layout;
  private final Notes notes;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  /**
   * A command that has just started.
   *
   * @param layout null with the sandbox off
   */
  Confined(Child child, @Nullable Layout layout, Notes notes) {
    this.child = child;
    this.layout = layout;
    this.notes = notes;
  }

  public boolean isSandboxed() {
    return layout != null;
  }

  boolean isGuarded() {
    return layout != null && layout.guardsProtected();
  }

  public Child child() {
    return child;
  }

  /** As {@link Child#awaitEnd}. */
  public int awaitEnd() throws IOException {
    try {
      return child.awaitEnd();
    } finally {
      ended.complete(null);
    }
  }

  /** What the caller should hear of, once. */
  public List<String> takeNotes() {
    return notes.take();
  }

  /** Adds to what the caller hears of. */
  public void note(String sentence) {
    notes.add(sentence);
  }

  CompletableFuture<Void> ended() {
    return ended;
  }

  void endAndWait(String reason) {
    note("The command was ended because " + reason + ". Start it again if it is still wanted.");
    child.kill();
    ended.copy().orTimeout(END_LIMIT_SECONDS, TimeUnit.SECONDS).join();
  }
}
