package dev.fleetbridge.protocol.tools.documents;

import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "read_document",
    summary = "Read or search a PDF, Word, Excel or PowerPoint file.",
    scope = Scope.READ,
    effect = Effect.READS)
public record ReadDocument(
    @Role(Role.Kind.PATH) String path,
    @Doc("Like 1-3,7") @Role(Role.Kind.NAME) @Range(max = 10_000) @Nullable String pages,
    @Role(Role.Kind.NAME) @Nullable String sheet,
    @Doc("Like A1:C9") @Role(Role.Kind.NAME) @Nullable String cellRange,
    @Range(min = 1, max = 1000) @Nullable String find,
    @Default("false") boolean formulas,
    @Doc("One PDF page as a picture.") @Default("false") boolean image,
    @Range(min = 1) @Nullable Integer maxChars,
    @Range(min = 0) @Nullable Integer offset)
    implements DocumentTool {
  public static final int MOST_CHARS = 1_000_000;

  /** What a reply's line of facts may take. */
  private static final int FACTS_CHARS = 1000;

  public ReadDocument {
    if (find != null && (image || find.isBlank())) {
      throw new IllegalArgumentException("'find' needs a word, and cannot go with 'image'.");
    }
  }

  /** How many characters of the document the reply may hold. */
  public int room() {
    return maxChars == null ? Limits.REPLY_CHARS - FACTS_CHARS : Math.min(maxChars, MOST_CHARS);
  }

  /** How many characters, or matches, to pass over. */
  public int skipped() {
    return offset == null ? 0 : offset;
  }
}
