package dev.fleetbridge.device.calls;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.Verbatim;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What became of each call since this process started. It is what makes a change run at most once:
 * after a lost link the gateway asks here and never sends the call again.
 */
final class Ledger {
  static final int MAX_RUNNING = 1024;
  static final int MAX_RUNNING_PER_CALLER = 256;
  static final int MAX_REMEMBERED = 20_000;
  static final int MAX_RESULTS = 256;

  /** Our own tools keep their replies small. An upstream server's can each be this large. */
  private static final long MAX_UPSTREAM_BYTES = Limits.MESSAGE_BYTES;

  /** Far longer than a gateway waits before it asks about a call. */
  private static final long DOUBT_NANOS = Duration.ofMinutes(5).toNanos();

  /** What is known about one id. */
  sealed interface Entry {}

  record Running(Job job) implements Entry {}

  record Finished(String caller, Outcome outcome, boolean structured) implements Entry {}

  /** It ran, but its result has made room for newer ones. */
  record Expired(String caller) implements Entry {}

  /** It had not arrived when it was asked about or cancelled, so it may never run. */
  record Barred() implements Entry {}

  record Unknown() implements Entry {}

  private record Kept(String id, int upstreamBytes) {}

  private record Remembered(Entry entry, long atNanos) {}

  private final LongSupplier nanos;
  private final Map<String, Job> running = new HashMap<>();
  private final Map<String, Integer> runningByCaller = new HashMap<>();
  private final LinkedHashMap<String, Remembered> remembered = new LinkedHashMap<>();
  private final Deque<Kept> withResults = new ArrayDeque<>();
  private long upstreamBytes;
  private @Nullable Long newestForgottenAt;

  Ledger(LongSupplier nanos) {
    this.nanos = nanos;
  }

  /** Enters a new job. False if its id is known already, in which case it must not run. */
  synchronized boolean admit(Job job) {
    if (!(find(job.id()) instanceof Unknown)) {
      return false;
    }
    if (running.size() >= MAX_RUNNING
        || runningByCaller.getOrDefault(job.caller(), 0) >= MAX_RUNNING_PER_CALLER) {
      throw new Refusal(
          ErrorCode.BUSY,
          "The device has too many calls open, so nothing ran.",
          "Wait for an earlier call to finish, then try again.");
    }
    running.put(job.id(), job);
    runningByCaller.merge(job.caller(), 1, Integer::sum);
    return true;
  }

  synchronized void finish(Job job, Outcome outcome, boolean remember) {
    running.remove(job.id());
    runningByCaller.computeIfPresent(job.caller(), (_, open) -> open == 1 ? null : open - 1);
    if (remember) {
      remember(job.id(), new Finished(job.caller(), outcome, job.call().getStructured()));
      int bytes = outcome instanceof Outcome.Done(Verbatim passed) ? passed.json().size() : 0;
      withResults.addLast(new Kept(job.id(), bytes));
      upstreamBytes += bytes;
      while (withResults.size() > MAX_RESULTS || upstreamBytes - bytes > MAX_UPSTREAM_BYTES) {
        Kept oldest = withResults.removeFirst();
        upstreamBytes -= oldest.upstreamBytes();
        remembered.computeIfPresent(oldest.id(), (_, old) -> expired(old));
      }
    }
  }

  synchronized Entry find(String id) {
    Job job = running.get(id);
    if (job != null) {
      return new Running(job);
    }
    Remembered past = remembered.get(id);
    return past == null ? new Unknown() : past.entry();
  }

  /**
   * Like {@link #find}, but an id never seen is barred from running later. It stays unknown if it
   * could be among those lately forgotten.
   */
  synchronized Entry settle(String id) {
    Entry entry = find(id);
    if (!(entry instanceof Unknown)) {
      return entry;
    }
    boolean inDoubt =
        newestForgottenAt != null && nanos.getAsLong() - newestForgottenAt < DOUBT_NANOS;
    remember(id, inDoubt ? new Expired("") : new Barred());
    return inDoubt ? entry : new Barred();
  }

  synchronized List<Job> running() {
    return List.copyOf(running.values());
  }

  private void remember(String id, Entry entry) {
    remembered.put(id, new Remembered(entry, nanos.getAsLong()));
    if (remembered.size() > MAX_REMEMBERED) {
      newestForgottenAt = remembered.pollFirstEntry().getValue().atNanos();
    }
  }

  private static Remembered expired(Remembered old) {
    return old.entry() instanceof Finished finished
        ? new Remembered(new Expired(finished.caller()), old.atNanos())
        : old;
  }
}
