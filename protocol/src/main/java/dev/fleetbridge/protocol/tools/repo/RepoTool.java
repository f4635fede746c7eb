package dev.fleetbridge.protocol.tools.repo;

/** Tools for working on a software project. */
public sealed interface RepoTool extends RepoToolset
    permits ProjectProfile,
        RepoMap,
        RepoSymbols,
        CodegraphExplore,
        Git,
        GitStatus,
        GitDiff,
        ReadGit,
        RunCommands,
        RunTests,
        RunBuild,
        RunLint,
        QualityGate,
        ReviewDiff,
        SecurityScan,
        TodoScan {}
