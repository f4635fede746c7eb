package dev.fleetbridge.protocol.tools;

/** The validated arguments of one call. Each tool is a record under its toolset's interface. */
public interface ToolCall {}
