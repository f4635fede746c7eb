package dev.fleetbridge.protocol.tools;

/**
 * A call that may put questions to its MCP client. The device is told what the client can answer,
 * and may reply with a {@link Verbatim}.
 */
public interface Conversing extends ToolCall {}
