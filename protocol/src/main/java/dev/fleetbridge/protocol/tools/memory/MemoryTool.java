package dev.fleetbridge.protocol.tools.memory;

import dev.fleetbridge.protocol.tools.ToolCall;

/** Tools on the memory of the project that a workspace holds. The gateway answers all of them. */
public sealed interface MemoryTool extends ToolCall
    permits MemoryStatus,
        MemoryContext,
        MemorySearch,
        MemoryRemember,
        MemoryCommit,
        MemoryForget,
        MemoryExport,
        MemoryImport {
  /** It picks the root, and so the project, of a workspace that has several. */
  String path();
}
