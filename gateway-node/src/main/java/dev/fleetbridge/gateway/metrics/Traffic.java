package dev.fleetbridge.gateway.metrics;

import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.runtime.audit.AuditedCall;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This gateway's calls since it started: in all by tool and outcome, and the last day by time. */
public final class Traffic {
  public static final int POINTS = 60;
  public static final int MAX_MINUTES = 24 * 60;
  private static final long SLOT_MILLIS = 5000;

  /** A caller can send any name, and each would be a series of its own. */
  private static final String UNKNOWN_TOOL = "unknown";

  private final InstantSource clock;
  private final Map<Kind, Tally> byKind = new HashMap<>();
  private final Deque<Slot> slots = new ArrayDeque<>();

  record Kind(String tool, String outcome) {}

  private record Slot(long number, Tally tally) {}

  /** The calls of one stretch of time. */
  public record Point(
      Instant start,
      long calls,
      long errors,
      @Nullable Double p50Millis,
      @Nullable Double p95Millis) {
    private static Point of(long startMillis, Tally tally) {
      return new Point(
          Instant.ofEpochMilli(startMillis),
          tally.calls,
          tally.errors,
          tally.quantileMillis(0.5),
          tally.quantileMillis(0.95));
    }
  }

  /** A chart's points, oldest first, and their sum. The last is still filling. */
  public record Series(long stepSeconds, Point total, List<Point> points) {}

  public Traffic(InstantSource clock) {
    this.clock = clock;
  }

  public void count(String tool, String outcome, long micros) {
    var kind = new Kind(ToolCatalog.find(tool).isPresent() ? tool : UNKNOWN_TOOL, outcome);
    boolean failed = !outcome.equals(AuditedCall.OK);
    long slot = clock.millis() / SLOT_MILLIS;
    synchronized (this) {
      byKind.computeIfAbsent(kind, _ -> new Tally()).count(failed, micros);
      if (slots.isEmpty() || slots.getLast().number() < slot) {
        slots.add(new Slot(slot, new Tally()));
        while ((slot - slots.getFirst().number()) * SLOT_MILLIS > MAX_MINUTES * 60_000L) {
          slots.removeFirst();
        }
      }
      slots.getLast().tally().count(failed, micros);
    }
  }

  /** The last minutes, which are rounded up to a multiple of five. */
  public synchronized Series over(int minutes) {
    long step = Math.ceilDiv(minutes * 60_000L / POINTS, SLOT_MILLIS) * SLOT_MILLIS;
    long start = (clock.millis() / step - (POINTS - 1)) * step;
    List<Tally> parts = Stream.generate(Tally::new).limit(POINTS).toList();
    for (Slot slot : slots) {
      long place = Math.floorDiv(slot.number() * SLOT_MILLIS - start, step);
      if (place >= 0 && place < POINTS) {
        parts.get((int) place).add(slot.tally());
      }
    }
    var total = new Tally();
    parts.forEach(total::add);
    return new Series(
        step / 1000,
        Point.of(start, total),
        IntStream.range(0, POINTS)
            .mapToObj(i -> Point.of(start + i * step, parts.get(i)))
            .toList());
  }

  synchronized Map<Kind, Tally> totals() {
    var copy =
        new TreeMap<Kind, Tally>(Comparator.comparing(Kind::tool).thenComparing(Kind::outcome));
    byKind.forEach((kind, tally) -> copy.put(kind, new Tally().add(tally)));
    return copy;
  }
}
