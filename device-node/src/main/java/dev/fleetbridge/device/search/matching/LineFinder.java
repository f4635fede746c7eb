package dev.fleetbridge.device.search.matching;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one matcher: needles find the places worth a look, and the engine decides. */
public final class LineFinder {
  private static final byte[] NO_TEXT = {};

  private final Needle[] needles;
  private final boolean allAscii;
  private final Breaks breaks;
  private final Engine engine;

  /** Where each needle was last found, so that no stretch is searched twice for it. */
  private final int[] found;

  private final @Nullable Lockstep lockstep;
  private @Nullable BitSet allMatches;
  private byte[] text = NO_TEXT;
  private int end;

  LineFinder(List<Needle> needles, Breaks breaks, Engine engine) {
    this.breaks = breaks;
    this.needles = needles.toArray(Needle[]::new);
    allAscii = needles.stream().allMatch(Needle::isAscii);
    this.engine = engine;
    found = new int[needles.size()];
    lockstep = needles.isEmpty() && engine instanceof Dfa dfa ? new Lockstep(dfa) : null;
  }

  /** Starts on a new text, which ends at {@code end}. */
  public void reset(byte[] text, int end) {
    this.text = text;
    this.end = end;
    Arrays.fill(found, -1);
    allMatches = null;
  }

  /** Lets go of the text, which may be large. */
  public void release() {
    reset(NO_TEXT, 0);
  }

  /** False only if no line can match. The text may be in any encoding that extends ASCII. */
  public boolean mayMatch() {
    return candidate(0) < end || !(allAscii || Utf8.isPlainly(text, end));
  }

  /**
   * Searches from the start of a line, never an earlier one than last time. The text must be UTF-8
   * and end in a line feed.
   *
   * @return an index at or just after a match in the next line that has one, or -1
   */
  public int next(int from) {
    if (lockstep != null) {
      if (allMatches == null) {
        allMatches = lockstep.findAll(text, from, end);
      }
      return allMatches.nextSetBit(from);
    }
    if (needles.length == 0) {
      return engine.find(text, from, end);
    }
    for (int inside, start = from; (inside = candidate(start)) < end; ) {
      start = breaks.after(text, inside, end);
      int match = engine.find(text, breaks.before(text, from, inside), start);
      if (match >= 0) {
        return match;
      }
    }
    return -1;
  }

  private int candidate(int from) {
    int nearest = needles.length == 0 ? from : end;
    for (int i = 0; i < needles.length; i++) {
      if (found[i] < from) {
        found[i] = needles[i].find(text, from, end);
      }
      nearest = Math.min(nearest, found[i]);
    }
    return nearest;
  }
}
