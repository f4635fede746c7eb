package dev.fleetbridge.protocol.tools.search;

import dev.fleetbridge.protocol.tools.ToolCall;
import org.jspecify.annotations.Nullable;

/** Tools that find files by name or content. */
public sealed interface SearchTool extends ToolCall
    permits SearchTool.Start, GetMoreSearchResults, StopSearch, ListSearches {
  int MAX_PATTERN_CHARS = 4000;
  int MAX_RESULTS = 100_000;
  int MAX_TIMEOUT_MS = 300_000;

  /** The tools that start a search, and what they have in common. */
  sealed interface Start extends SearchTool permits SearchFiles, SearchCode {
    String path();

    String pattern();

    @Nullable String filePattern();

    int maxResults();

    boolean includeIgnored();

    boolean includeHidden();

    int timeoutMs();
  }
}
