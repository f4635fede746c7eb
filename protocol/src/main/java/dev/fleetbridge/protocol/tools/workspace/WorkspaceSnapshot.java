package dev.fleetbridge.protocol.tools.workspace;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.memory.MemorySearch;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "workspace_snapshot",
    summary =
        "Start here: the project's profile, map, git state, last checkpoint and memories in one call.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record WorkspaceSnapshot(
    @Role(Role.Kind.PATH) @Default(".") String path,
    @Doc("Most levels of folders in the map.") @Range(min = 1, max = 64) @Default("4") int depth,
    @Doc("For the map.") @Range(min = 100, max = 5000) @Default("1500") int tokenBudget,
    @Doc("The task, to pick memories by. Default: the newest.")
        @Range(min = 1, max = MemorySearch.MAX_QUERY_CHARS)
        @Nullable String query)
    implements WorkspaceTool {}
