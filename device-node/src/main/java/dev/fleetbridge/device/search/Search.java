package dev.fleetbridge.device.search;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.search.scanning.Findings;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.tools.search.SearchMatch;
import dev.fleetbridge.protocol.tools.search.SearchPage;
import dev.fleetbridge.protocol.tools.search.SearchStatus;
import dev.fleetbridge.protocol.tools.search.SearchSummary;
import dev.fleetbridge.protocol.tools.search.SearchTool;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/** One search's state and results, which outlive its worker. Any thread may use it. */
final class Search {
  private static final int FIRST_PAGE_MATCHES = 5000;

  /** Leaves room in a reply for the facts and the skipped files. */
  private static final int PAGE_CHARS = Limits.REPLY_CHARS - 1000;

  private final String id;
  private final SearchTool.Start call;
  private final Job job;
  private final long startNanos = System.nanoTime();
  private final Findings found = new Findings();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile SearchStatus status = SearchStatus.RUNNING;
  private String base;
  private boolean limitReached;
  private boolean answered;
  private boolean refused;
  private long endNanos;
  private int restarts;

  Search(String id, SearchTool.Start call, Job job) {
    this.id = id;
    this.call = call;
    this.job = job;
    base = call.path();
  }

  String id() {
    return id;
  }

  SearchTool.Start call() {
    return call;
  }

  Job job() {
    return job;
  }

  boolean isRunning() {
    return status == SearchStatus.RUNNING;
  }

  CompletionStage<Void> ended() {
    return ended;
  }

  synchronized void resolved(String absolutePath) {
    base = absolutePath;
  }

  /** Takes the next findings in order, and ends the search if they do not all fit. */
  void append(Findings next) {
    synchronized (this) {
      if (!isRunning() || found.addUpTo(next, call.maxResults())) {
        return;
      }
      limitReached = true;
    }
    end(SearchStatus.COMPLETED);
  }

  /** Only the first end counts. */
  void end(SearchStatus outcome) {
    synchronized (this) {
      if (!isRunning()) {
        return;
      }
      status = outcome;
      endNanos = System.nanoTime();
    }
    answer();
    ended.complete(null);
  }

  /** Ends a search that could not begin, such as one with a bad pattern or a denied path. */
  void refuse(Throwable reason) {
    boolean first;
    synchronized (this) {
      first = !answered;
      answered = true;
      refused = first;
    }
    end(SearchStatus.FAILED);
    if (first) {
      job.fail(reason);
    }
  }

  /** Gives the call that started the search its reply, unless it has had one. */
  void answer() {
    SearchPage page;
    synchronized (this) {
      if (answered) {
        return;
      }
      answered = true;
      page = page(0, FIRST_PAGE_MATCHES);
    }
    job.answer(page);
  }

  void reportProgress() {
    String message;
    synchronized (this) {
      message = found.matches().size() + " matches in " + found.files() + " files";
    }
    job.progress(message);
  }

  synchronized void countRestart() {
    restarts++;
  }

  synchronized boolean wasRefused() {
    return refused;
  }

  synchronized long weight() {
    return found.weight();
  }

  synchronized SearchPage page(int offset, int length) {
    List<SearchMatch> all = found.matches();
    int from = Math.clamp(offset < 0 ? (long) all.size() + offset : offset, 0, all.size());
    int to = from;
    int room = PAGE_CHARS - base.length() - found.namedChars();
    while (to < all.size() && to - from < length) {
      room -= all.get(to).size();
      if (room < 0 && to > from) {
        break;
      }
      to++;
    }
    boolean hasMore = to < all.size() || isRunning();
    return new SearchPage(
        id,
        base,
        status,
        from,
        all.size(),
        found.files(),
        found.read(),
        hasMore,
        limitReached,
        status == SearchStatus.TIMED_OUT,
        hasMore || limitReached || status != SearchStatus.COMPLETED,
        found.skipped(),
        List.copyOf(all.subList(from, to)));
  }

  synchronized SearchSummary summary() {
    long elapsed = (isRunning() ? System.nanoTime() : endNanos) - startNanos;
    String pattern = Findings.shorten(call.pattern());
    return new SearchSummary(
        id,
        status,
        base,
        pattern,
        found.matches().size(),
        TimeUnit.NANOSECONDS.toMillis(elapsed),
        restarts);
  }
}
