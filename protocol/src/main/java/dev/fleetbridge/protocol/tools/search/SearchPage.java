package dev.fleetbridge.protocol.tools.search;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.ArrayList;
import java.util.List;

/**
 * A stretch of a search's results.
 *
 * @param offset the place of the first of these matches among all of them, counted from 0
 * @param total how many have been found so far
 * @param filesRead how many files had to be opened, because the index could not rule them out
 * @param hasMore whether a later page has, or may yet have, more
 * @param limitReached whether more would have matched than the search may keep
 * @param truncated whether matches may exist beyond this page, for any reason
 */
public record SearchPage(
    String searchId,
    String path,
    SearchStatus status,
    int offset,
    int total,
    long filesScanned,
    long filesRead,
    boolean hasMore,
    boolean limitReached,
    boolean timedOut,
    boolean truncated,
    Skipped skipped,
    List<SearchMatch> matches)
    implements ToolResult {

  /**
   * What was not searched.
   *
   * @param binary files that are not text
   * @param failed other files and folders, of which {@code named} holds the first
   */
  public record Skipped(long binary, long failed, List<Skip> named) {}

  /** A file or folder that could not be searched. */
  public record Skip(String path, String reason) {}

  /** A page that leaves nothing to fetch needs no id, and devices with equal matches are alike. */
  @Override
  public SearchPage comparable() {
    return hasMore
        ? this
        : new SearchPage(
            "",
            path,
            status,
            offset,
            total,
            0,
            0,
            false,
            limitReached,
            timedOut,
            truncated,
            skipped,
            matches);
  }

  @Override
  public String render() {
    var reply = new StringBuilder(facts());
    long printed = 0;
    for (int i = 0; i < matches.size(); i++) {
      printed = render(i, printed, reply);
    }
    for (Skip skip : skipped.named()) {
      reply
          .append("\n[skipped ")
          .append(Wording.path(skip.path()))
          .append(": ")
          .append(skip.reason())
          .append(']');
    }
    if (skipped.failed() > skipped.named().size()) {
      reply
          .append("\n[skipped ")
          .append(skipped.failed() - skipped.named().size())
          .append(" more]");
    }
    if (hasMore) {
      reply.append("\n[more: get_more_search_results search_id=").append(searchId);
      reply.append(" offset=").append(offset + matches.size()).append(']');
    }
    return reply.toString();
  }

  private String facts() {
    var facts = new StringBuilder();
    if (matches.size() < total) {
      facts.append(matches.size()).append(" from offset ").append(offset).append(" of ");
    }
    facts.append(total).append(" matches in ").append(path);
    if (!searchId.isEmpty()) {
      facts.append(", ").append(filesScanned).append(" files");
    }
    if (skipped.binary() > 0) {
      facts.append(", ").append(skipped.binary()).append(" binary skipped");
    }
    facts.append(", ").append(outcome());
    if (!searchId.isEmpty()) {
      facts.append(", search_id ").append(searchId);
    }
    return facts.toString();
  }

  private String outcome() {
    return switch (status) {
      case RUNNING -> "still running";
      case COMPLETED ->
          limitReached
              ? "incomplete: limit reached, so narrow the search or raise max_results"
              : "completed";
      case CANCELLED -> "incomplete: cancelled";
      case TIMED_OUT -> "incomplete: timed out, so narrow the search or raise timeout_ms";
      case FAILED -> "incomplete: failed";
    };
  }

  /** Prints as grep does, each line once. Returns the last line printed of the match's file. */
  private long render(int index, long printed, StringBuilder reply) {
    SearchMatch match = matches.get(index);
    String name = Wording.path(match.path());
    if (match.line() == null || match.before() == null || match.after() == null) {
      reply.append('\n').append(name).append("directory".equals(match.type()) ? "/" : "");
      return 0;
    }
    long nextMatch = Long.MAX_VALUE;
    if (index + 1 < matches.size() && matches.get(index + 1).path().equals(match.path())) {
      nextMatch = requireNonNull(matches.get(index + 1).line());
    }
    var lines = new ArrayList<>(match.before());
    lines.add(requireNonNull(match.text()));
    lines.addAll(match.after());
    long first = match.line() - match.before().size();
    long end = Math.min(first + lines.size(), nextMatch);
    for (long line = Math.max(first, printed + 1); line < end; line++) {
      char separator = line == match.line() ? ':' : '-';
      reply.append('\n').append(name).append(separator).append(line).append(separator);
      reply.append(lines.get((int) (line - first)));
    }
    return nextMatch == Long.MAX_VALUE ? 0 : end - 1;
  }
}
