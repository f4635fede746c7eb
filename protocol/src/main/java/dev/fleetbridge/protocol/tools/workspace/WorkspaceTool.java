package dev.fleetbridge.protocol.tools.workspace;

import dev.fleetbridge.protocol.tools.ToolCall;

/** Tools about workspaces: named folders on devices, to which calls are confined. */
public sealed interface WorkspaceTool extends ToolCall
    permits WorkspaceTool.Choosing, WorkspaceInfo, WorkspaceDoctor, WorkspaceSnapshot {
  /** Those that bind a chat to a workspace. They reach no device. */
  sealed interface Choosing extends WorkspaceTool
      permits WorkspaceSelect, WorkspaceCurrent, WorkspaceList, WorkspaceClear {}
}
