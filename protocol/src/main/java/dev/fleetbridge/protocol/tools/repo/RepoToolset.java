package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.tools.ToolCall;

/** The repo toolset: what the device works out itself, and what it asks the client's model. */
public sealed interface RepoToolset extends ToolCall permits RepoTool, SummarizeFile {}
