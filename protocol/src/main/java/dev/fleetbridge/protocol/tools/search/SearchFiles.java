package dev.fleetbridge.protocol.tools.search;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "search_files",
    summary = "Find files and folders by name. Skips git-ignored and dot entries by default.",
    scope = Scope.READ,
    effect = Effect.READS)
public record SearchFiles(
    @Role(Role.Kind.PATH) String path,
    @Doc("Glob or substring") @Range(min = 1, max = MAX_PATTERN_CHARS) String pattern,
    @Range(max = MAX_PATTERN_CHARS) @Nullable String filePattern,
    @Default("false") boolean regex,
    @Default("false") boolean caseSensitive,
    @Default("500") @Range(min = 1, max = MAX_RESULTS) int maxResults,
    @Default("false") boolean includeIgnored,
    @Default("false") boolean includeHidden,
    @Default("30000") @Range(min = 1, max = MAX_TIMEOUT_MS) int timeoutMs)
    implements SearchTool.Start {}
