package dev.fleetbridge.protocol.tools.desktop;

import dev.fleetbridge.protocol.tools.ToolCall;

/** Tools that report on the desktop and never capture or control it. */
public sealed interface DesktopTool extends ToolCall permits ListWindows, MediaInventory {}
