package dev.fleetbridge.protocol.tools.search;

import dev.fleetbridge.protocol.tools.ToolCall;

/** Tools that find files by name or content. */
public sealed interface SearchTool extends ToolCall permits StopSearch {}
