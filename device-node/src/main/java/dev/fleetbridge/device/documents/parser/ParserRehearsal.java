package dev.fleetbridge.device.documents.parser;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.device.files.journal.Content;
import dev.fleetbridge.policy.documents.DocumentPolicy;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.documents.DocumentTool;
import dev.fleetbridge.protocol.tools.documents.ReadDocument;
import dev.fleetbridge.protocol.tools.documents.WriteDocument;
import dev.fleetbridge.protocol.tools.documents.WriteSpreadsheet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Has a parser do one small task of each common kind, so that it records a start-up cache. */
public final class ParserRehearsal {
  public static final String CACHE = "parser";

  private static final String MARKDOWN =
      "# Title\n\nOne **two** [three](https://example.com)\n\n1. Four\n\n| a | b |\n|---|---|\n| 1 | 2 |";
  private static final List<List<Object>> ROWS =
      List.of(List.of("One", 2.5, true, Map.of("formula", "SUM(B1:B2)")));

  private final DocumentPolicy policy = Shapes.read(DocumentPolicy.class, Json.object());
  private final ParserProcess parser;

  private ParserRehearsal(Path draft, Path scratch) throws IOException {
    parser = ParserProcess.start(policy, scratch, "-XX:AOTCacheOutput=" + draft);
  }

  /** Returns the parser, which writes the draft as it ends. */
  public static Process record(Path draft, Path scratch) throws IOException {
    var rehearsal = new ParserRehearsal(draft, scratch);
    try {
      rehearsal.writeAndRead("a.docx", WriteDocument.class, Map.of("content", MARKDOWN));
      rehearsal.writeAndRead("a.pdf", WriteDocument.class, Map.of("content", MARKDOWN));
      rehearsal.writeAndRead("a.xlsx", WriteSpreadsheet.class, Map.of("rows", ROWS));
      return rehearsal.parser.dismiss();
    } catch (IOException | RuntimeException failure) {
      rehearsal.parser.end();
      throw failure;
    }
  }

  private void writeAndRead(
      String path, Class<? extends DocumentTool> tool, Map<String, ?> arguments)
      throws IOException {
    DocumentTool write = Shapes.read(tool, ((ObjectNode) Json.tree(arguments)).put("path", path));
    DocumentTool read = Shapes.read(ReadDocument.class, Json.object().put("path", path));
    Answer written =
        parser.run(
            new Task(write, List.of(), new Task.Output(path, true, ""), policy),
            List.of(),
            _ -> {});
    parser.run(
        new Task(read, List.of(path), null, policy), List.of(Content.of(written.bytes())), _ -> {});
  }
}
