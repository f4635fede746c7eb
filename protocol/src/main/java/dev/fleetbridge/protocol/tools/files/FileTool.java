package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.tools.ToolCall;

/** Tools that read and change files. */
public sealed interface FileTool extends ToolCall permits ReadFile {}
