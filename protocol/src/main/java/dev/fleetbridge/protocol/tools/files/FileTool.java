package dev.fleetbridge.protocol.tools.files;

import dev.fleetbridge.protocol.tools.ToolCall;

/** Tools that read and change files. */
public sealed interface FileTool extends ToolCall permits FileTool.Reading, FileTool.Changing {

  /** Those that only look. */
  sealed interface Reading extends FileTool
      permits ListDirectory, ReadFile, ReadMultipleFiles, GetFileInfo, ListDeleted, ListChanges {}

  /** Those that change something. Each call is one entry of the journal. */
  sealed interface Changing extends FileTool
      permits WriteFile,
          EditBlock,
          ApplyPatch,
          CreateDirectory,
          MoveFile,
          DeleteFile,
          RestoreDeleted,
          UndoChange {}
}
