package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.tools.ToolCall;

/** Tools for working on a software project. */
public sealed interface RepoTool extends ToolCall
    permits ProjectProfile,
        RepoMap,
        RepoSymbols,
        CodegraphExplore,
        Git,
        GitStatus,
        GitDiff,
        RunCommands,
        RunTests,
        RunBuild,
        RunLint,
        QualityGate,
        ReviewDiff,
        SecurityScan,
        TodoScan {}
