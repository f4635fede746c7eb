package dev.fleetbridge.protocol.tools.filesroute;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.search.SearchCode;
import dev.fleetbridge.protocol.tools.search.SearchFiles;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "start_search",
    summary =
        "Search names or content below a path. Page the results with get_more_search_results.",
    scope = Scope.READ,
    effect = Effect.READS)
public record StartSearch(
    @Role(Role.Kind.PATH) String path,
    @Doc("For files, a glob or substring. For content, a regular expression.") String pattern,
    @Default("files") SearchType searchType,
    @Doc("Such as *.{ts,tsx}|*.md") @Nullable String filePattern,
    @Default("true") boolean ignoreCase,
    @Doc("Take a content pattern as plain text.") @Default("false") boolean literal,
    @Default("false") boolean includeHidden,
    @Doc("Also search what .gitignore excludes.") @Default("false") boolean includeIgnored,
    @Default("0") @Range(min = 0, max = 10) int contextLines,
    @Default("500") @Range(min = 1, max = 5000) int maxResults,
    @Default("30000") @Range(min = 1, max = 300_000) int timeoutMs)
    implements RouteTool {

  /** What is matched. */
  public enum SearchType {
    FILES,
    CONTENT
  }

  @Override
  public String target() {
    return searchType == SearchType.FILES ? "search_files" : "search_code";
  }

  @Override
  public ObjectNode targetArguments() {
    return (ObjectNode)
        Json.tree(
            switch (searchType) {
              case FILES ->
                  new SearchFiles(
                      path,
                      pattern,
                      filePattern,
                      false,
                      !ignoreCase,
                      maxResults,
                      includeIgnored,
                      includeHidden,
                      timeoutMs);
              case CONTENT ->
                  new SearchCode(
                      path,
                      pattern,
                      filePattern,
                      !literal,
                      !ignoreCase,
                      contextLines,
                      maxResults,
                      includeIgnored,
                      includeHidden,
                      timeoutMs);
            });
  }
}
