package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "repo_symbols",
    summary =
        "Find definitions by name, exact matches first, or list those of a file or folder. Parses Java, Python, JavaScript, TypeScript, Go, Rust and C.",
    scope = Scope.READ,
    effect = Effect.READS)
public record RepoSymbols(
    @Role(Role.Kind.PATH) @Default(".") String path,
    @Doc("A name, part of one, or Owner.name, in any case.") @Nullable String name,
    @Nullable Kind kind,
    @Range(min = 1, max = 1000) @Default("100") int maxMatches,
    @Range(min = 100, max = Tokens.MOST) @Default("3000") int tokenBudget,
    @Doc("Reread files even if no change was reported.") @Default("false") boolean refresh)
    implements RepoTool {
  /** What is defined. */
  public enum Kind {
    FUNCTION,
    METHOD,
    CLASS,
    INTERFACE,
    STRUCT,
    ENUM,
    TYPE,
    CONST,
    MODULE,
    MACRO,
    ROUTE
  }

  /**
   * One definition.
   *
   * @param line where its name stands
   * @param owner the class or the like that holds it
   * @param text that line
   */
  public record Symbol(
      String path,
      int line,
      int endLine,
      Kind kind,
      String name,
      @Nullable String owner,
      String text) {
    public String render() {
      return "%s:%d-%d %s %s%s | %s"
          .formatted(
              Wording.path(path),
              line,
              endLine,
              Names.of(kind),
              owner == null ? "" : owner + ".",
              name,
              text);
    }
  }

  /**
   * The best matches.
   *
   * @param path the folder that their paths start from
   * @param truncated whether more match
   * @param filesSkipped source files that could not be parsed
   * @param filesPending source files that there was no time to parse
   */
  public record Result(
      String path, List<Symbol> symbols, boolean truncated, int filesSkipped, int filesPending)
      implements ToolResult {
    @Override
    public String render() {
      return Wording.table(
          Wording.count(symbols.size(), "definition")
              + " in "
              + path
              + (truncated ? "; more match: narrow name, kind or path" : "")
              + (filesPending == 0
                  ? ""
                  : "; " + Wording.count(filesPending, "file") + " not parsed yet: call again")
              + (filesSkipped == 0
                  ? ""
                  : "; "
                      + Wording.count(filesSkipped, "file")
                      + " too large or unreadable: use search_code"),
          symbols.stream().map(Symbol::render).toList());
    }
  }
}
