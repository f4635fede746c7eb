package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;

@Tool(
    name = "security_scan",
    summary =
        "Find secrets, which are shown masked, and risky calls such as eval, weak hashes and unchecked TLS.",
    scope = Scope.READ,
    effect = Effect.READS)
public record SecurityScan(
    @Role(Role.Kind.PATH) @Default(".") String path,
    @Range(min = 1, max = 1000) @Default("100") int limit)
    implements RepoTool {}
