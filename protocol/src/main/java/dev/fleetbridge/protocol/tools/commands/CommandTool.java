package dev.fleetbridge.protocol.tools.commands;

import dev.fleetbridge.protocol.tools.ToolCall;

/** Tools that run programs and look at processes. */
public sealed interface CommandTool extends ToolCall
    permits RunCommand,
        StartProcess,
        ReadProcessOutput,
        InteractWithProcess,
        ForceTerminate,
        ListSessions,
        ListProcesses,
        KillProcess {}
