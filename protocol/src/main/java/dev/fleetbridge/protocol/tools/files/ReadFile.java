package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "read_file",
    summary = "Read a text file by lines.",
    scope = Scope.READ,
    effect = Effect.READS)
public record ReadFile(
    @Role(Role.Kind.PATH) String path,
    @Doc("First line, from 0. Negative reads the tail.") @Default("0") long offset,
    @Doc("Most lines to return.") @Range(min = 1) @Nullable Integer length)
    implements FileTool {}
