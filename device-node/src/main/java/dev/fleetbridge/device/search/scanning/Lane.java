package dev.fleetbridge.device.search.scanning;

import dev.fleetbridge.device.inventory.Lookout;
import dev.fleetbridge.device.search.matching.LineFinder;
import dev.fleetbridge.device.search.matching.LinePattern;
import dev.fleetbridge.device.search.matching.TextChunks;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One thread's part in a search, as the watchdog sees it: where it is, and whether it moves. */
public final class Lane implements AutoCloseable {
  /** Stands for the searched path itself, while it is being resolved. */
  private static final String BEGINNING = "";

  private final Set<String> skipped;
  private final AtomicLong steps = new AtomicLong();
  private volatile boolean busy;
  private volatile boolean abandoned;

  /** Written before {@link #steps} moves, and so visible to whoever has read that. */
  private @Nullable Position position;

  private String name = "";
  private @Nullable LineFinder finder;
  private @Nullable TextChunks chunks;
  private @Nullable Lookout lookout;

  /** Only the watchdog uses these two. */
  private long stepsSeen;

  private int checksWithoutProgress;

  /** Ends the work of a lane that is no longer wanted. */
  public static final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1;

    Abandoned() {
      super(null, null, false, false);
    }
  }

  /** All lanes of a search share the set of skipped paths. */
  public Lane(Set<String> skipped) {
    this.skipped = skipped;
  }

  public Task.Done run(Task task) throws IOException {
    advance();
    busy = true;
    try {
      return task.run(this);
    } finally {
      busy = false;
    }
  }

  /** How many calls in a row have found the lane at work on the same spot. */
  public int checksWithoutProgress() {
    long now = steps.get();
    checksWithoutProgress = busy && now == stepsSeen ? checksWithoutProgress + 1 : 0;
    stepsSeen = now;
    return checksWithoutProgress;
  }

  /** Makes every later attempt pass over the file or folder that this lane is at. */
  public void skipCurrent() {
    skipped.add(position == null ? BEGINNING : position.pathOf(name));
  }

  public void abandon() {
    abandoned = true;
  }

  public boolean isAbandoned() {
    return abandoned;
  }

  /** For the lane's own thread, when it has run its last task. */
  @Override
  public void close() {
    if (lookout != null) {
      lookout.close();
    }
  }

  /** False if an earlier attempt got stuck before it reached any entry. */
  boolean begin() {
    return !skipped.contains(BEGINNING);
  }

  /** Moves to an entry, unless an earlier attempt got stuck there, which is then noted. */
  boolean visit(Position position, String name, Findings findings) {
    this.position = position;
    this.name = name;
    advance();
    if (skipped.isEmpty() || !skipped.contains(position.pathOf(name))) {
      return true;
    }
    findings.skip(position.pathOf(name), "the search made no progress there");
    return false;
  }

  void advance() {
    checkpoint();
    steps.setRelease(steps.getPlain() + 1);
  }

  /** Unlike {@link #advance}, this does not count as progress. */
  private void checkpoint() {
    if (abandoned) {
      throw new Abandoned();
    }
  }

  /** This lane's own matcher for the search's one pattern. */
  LineFinder finder(LinePattern pattern) {
    if (finder == null) {
      finder = pattern.finder(this::checkpoint);
    }
    return finder;
  }

  TextChunks chunks() {
    if (chunks == null) {
      chunks = new TextChunks(this::advance);
    }
    return chunks;
  }

  Lookout lookout() {
    if (lookout == null) {
      lookout = new Lookout();
    }
    return lookout;
  }
}
