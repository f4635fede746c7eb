package dev.fleetbridge.protocol.tools.memory;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "memory_context",
    summary = "Recall what earlier chats learned that bears on a task, within a token budget.",
    scope = Scope.READ,
    effect = Effect.READS,
    onGateway = true)
public record MemoryContext(
    @Doc("The task. Default: the newest memories.")
        @Range(min = 1, max = MemorySearch.MAX_QUERY_CHARS)
        @Nullable String query,
    @Role(Role.Kind.PATH) @Default(".") String path,
    @Range(min = 1, max = 100) @Default("8") int limit,
    @Range(min = 50, max = MemorySearch.MAX_TOKENS) @Default("1600") int tokenBudget)
    implements MemoryTool {}
