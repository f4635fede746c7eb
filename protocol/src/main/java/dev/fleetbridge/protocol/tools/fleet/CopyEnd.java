package dev.fleetbridge.protocol.tools.fleet;

import dev.fleetbridge.protocol.tools.ToolCall;

/** What a gateway asks of one of the two devices of a copy. */
public sealed interface CopyEnd extends ToolCall permits CopyFile, SendCopy {}
