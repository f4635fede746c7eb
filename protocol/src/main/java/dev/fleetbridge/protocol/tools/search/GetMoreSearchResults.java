package dev.fleetbridge.protocol.tools.search;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "get_more_search_results",
    summary = "Page through a search, also while it runs. A negative offset counts from the end.",
    scope = Scope.READ,
    effect = Effect.READS)
public record GetMoreSearchResults(
    @Role(Role.Kind.HANDLE) String searchId,
    @Default("0") int offset,
    @Default("500") @Range(min = 1) int length)
    implements SearchTool {}
