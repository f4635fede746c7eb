package dev.fleetbridge.device.search.scanning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.search.matching.LineFinder;
import dev.fleetbridge.device.search.matching.TextChunks;
import dev.fleetbridge.device.search.matching.Utf8;
import dev.fleetbridge.device.search.matching.Words;
import dev.fleetbridge.protocol.tools.search.SearchCode;
import dev.fleetbridge.protocol.tools.search.SearchMatch;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Turns one file's matching lines into results, with their numbers and the lines around them. */
final class FileMatches {
  /** A longer line is cut to this many characters around its match. */
  private static final int MAX_LINE_CHARS = 500;

  private static final int MAX_CHARACTER_BYTES = 4;
  private static final String CUT = "…";

  private final String path;
  private final int context;
  private final int maxResults;
  private final Findings findings;

  /** Matches at the end of a stretch, whose following lines are yet to be read. */
  private final Deque<SearchMatch> unfinished = new ArrayDeque<>();

  private List<String> previousLines = List.of();
  private long line = 1;
  private byte[] text = new byte[0];
  private int start;
  private int end;

  FileMatches(String path, SearchCode call, Findings findings) {
    this.path = path;
    this.findings = findings;
    context = call.contextLines();
    maxResults = call.maxResults();
  }

  void collect(TextChunks chunks, LineFinder finder, Lane lane) throws IOException {
    try {
      while (!findings.exceed(maxResults) && chunks.next()) {
        lane.advance();
        text = chunks.text();
        start = chunks.start();
        end = chunks.end();
        unfinished.forEach(match -> addFollowing(start, requireNonNull(match.after())));
        handInFinished();
        finder.reset(text, end);
        int counted = collectStretch(finder);
        if (!chunks.isLast()) {
          line += Words.countLines(text, counted, end);
          previousLines = linesBefore(end);
        }
      }
    } finally {
      unfinished.forEach(findings::add);
    }
  }

  /** Returns the index up to which lines have been counted. */
  private int collectStretch(LineFinder finder) {
    int counted = start;
    int from = start;
    for (int at; !findings.exceed(maxResults) && (at = finder.next(from)) >= 0; ) {
      int lineStart = Words.lineStart(text, from, at);
      int lineEnd = Words.lineEnd(text, at, end);
      line += Words.countLines(text, counted, lineStart);
      counted = lineStart;
      from = lineEnd + 1;
      var after = new ArrayList<String>();
      addFollowing(from, after);
      String shown = show(lineStart, lineEnd, at);
      unfinished.add(new SearchMatch(path, null, line, shown, linesBefore(lineStart), after));
      handInFinished();
    }
    return counted;
  }

  private void handInFinished() {
    while (!unfinished.isEmpty() && requireNonNull(unfinished.peek().after()).size() == context) {
      findings.add(unfinished.poll());
    }
  }

  private void addFollowing(int from, List<String> lines) {
    for (int at = from; at < end && lines.size() < context; ) {
      int lineEnd = Words.lineEnd(text, at, end);
      lines.add(show(at, lineEnd, at));
      at = lineEnd + 1;
    }
  }

  private List<String> linesBefore(int lineStart) {
    var lines = new ArrayList<String>();
    for (int at = lineStart; at > start && lines.size() < context; ) {
      int lineEnd = at - 1;
      at = Words.lineStart(text, start, lineEnd);
      lines.addFirst(show(at, lineEnd, at));
    }
    for (int i = previousLines.size() - 1; i >= 0 && lines.size() < context; i--) {
      lines.addFirst(previousLines.get(i));
    }
    return lines;
  }

  private String show(int lineStart, int lineFeed, int focus) {
    int lineEnd = lineFeed > lineStart && text[lineFeed - 1] == '\r' ? lineFeed - 1 : lineFeed;
    if (lineEnd - lineStart <= MAX_LINE_CHARS) {
      return new String(text, lineStart, lineEnd - lineStart, UTF_8);
    }
    int from = back(Math.min(focus, lineEnd), lineStart, MAX_LINE_CHARS / 2);
    int to = from;
    for (int i = 0; i < MAX_LINE_CHARS && to < lineEnd; i++) {
      to = Utf8.end(text, to);
    }
    from = to == lineEnd ? back(to, lineStart, MAX_LINE_CHARS) : from;
    return (from > lineStart ? CUT : "")
        + new String(text, from, to - from, UTF_8)
        + (to < lineEnd ? CUT : "");
  }

  private int back(int from, int floor, int characters) {
    int at = from;
    for (int i = 0; i < characters && at > floor; i++) {
      int limit = Math.max(floor, at - MAX_CHARACTER_BYTES);
      do {
        at--;
      } while (at > limit && Utf8.isContinuation(text[at]));
    }
    return at;
  }
}
