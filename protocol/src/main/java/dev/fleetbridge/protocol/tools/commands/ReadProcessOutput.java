package dev.fleetbridge.protocol.tools.commands;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "read_process_output",
    summary =
        "Read a session's new output. Waits up to wait_seconds for its exit, a line matching the wait_for regex, or quiet_ms of silence.",
    scope = Scope.EXECUTE,
    effect = Effect.READS)
public record ReadProcessOutput(
    @Role(Role.Kind.HANDLE) String sessionId,
    @Doc("Read again from this byte.") @Range(min = 0) @Nullable Long cursor,
    @Range(min = 0) @Nullable Double waitSeconds,
    @Nullable String waitFor,
    @Range(min = 1) @Nullable Integer quietMs)
    implements CommandTool, Waiting {}
