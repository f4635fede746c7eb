package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import java.util.List;

@Tool(
    name = "git_read",
    summary = "Run git log, show, blame or another subcommand that only reads.",
    scope = Scope.READ,
    effect = Effect.READS)
public record ReadGit(
    @Doc("The subcommand first, such as [\"log\",\"-n\",\"5\"].") List<String> args,
    @Role(Role.Kind.PATH) @Default(".") String cwd)
    implements RepoTool {}
