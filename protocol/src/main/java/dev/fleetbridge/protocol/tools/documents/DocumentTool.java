package dev.fleetbridge.protocol.tools.documents;

import dev.fleetbridge.protocol.tools.ToolCall;

/** Tools that read and change documents. */
public sealed interface DocumentTool extends ToolCall permits ReadDocument, DocumentTool.Changing {
  String path();

  /** Those that save a file. Each call is one entry of the journal. */
  sealed interface Changing extends DocumentTool
      permits WriteDocument, EditDocument, WriteSpreadsheet, EditPdf {}
}
