package dev.fleetbridge.protocol.tools.fleet;

import dev.fleetbridge.protocol.tools.ToolCall;

/** Tools about the devices themselves and the calls made to them. */
public sealed interface FleetTool extends ToolCall
    permits ListDevices, GetSystemInfo, CopyFile, GetCallResult {}
