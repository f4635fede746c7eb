package dev.fleetbridge.device.repo.symbols;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.repo.RepoSymbols.Kind;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.treesitter.TSInputEncoding;
import org.treesitter.TSNode;
import org.treesitter.TSParser;
import org.treesitter.TSQueryCapture;
import org.treesitter.TSQueryCursor;
import org.treesitter.TSQueryMatch;
import org.treesitter.TSTree;

/**
 * Finds the definitions of one text. A query captures each as its kind, with its {@code name}. A
 * {@code scope} only owns others, and a route counts only with a known {@code verb}.
 */
final class Parser {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(10);
  private static final int CHUNK_BYTES = 16 * 1024;
  private static final int SHOWN_CHARS = 140;
  private static final Pattern ROUTE_VERB =
      Pattern.compile("(?i)(get|post|put|patch|delete|request)(mapping)?|route|path|handle(func)?");
  private static final Pattern TYPE_PREFIX = Pattern.compile(".*(::|[*& ])(?=\\w)");
  private static final Set<Kind> HOLD_METHODS = Set.of(Kind.CLASS, Kind.INTERFACE);

  private final Grammars.Grammar grammar;
  private final byte[] source;
  private final long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
  private final int[] lineEnds;

  /** A match. Its kind is null for a scope. */
  private record Found(
      int start,
      int end,
      int nameStart,
      int pattern,
      @Nullable Kind kind,
      String name,
      @Nullable String owner) {}

  private Parser(Grammars.Grammar grammar, String text) {
    this.grammar = grammar;
    source = (text + "\n").getBytes(UTF_8);
    lineEnds = IntStream.range(0, source.length).filter(at -> source[at] == '\n').toArray();
  }

  static Outline outline(Grammars.Grammar grammar, String text) {
    return new Parser(grammar, text).parse();
  }

  private Outline parse() {
    try (var parser = new TSParser();
        var cursor = new TSQueryCursor()) {
      parser.setLanguage(grammar.language());
      try (TSTree tree =
          parser.parseWithOptions(
              new byte[CHUNK_BYTES],
              null,
              (buffer, offset, _) -> read(buffer, offset),
              TSInputEncoding.TSInputEncodingUTF8,
              _ -> isLate())) {
        if (tree == null) {
          return Outline.SKIPPED;
        }
        var byName = new HashMap<Integer, Found>();
        cursor.exec(grammar.query(), tree.getRootNode());
        for (var match = new TSQueryMatch(); cursor.nextMatch(match) && !isLate(); ) {
          found(match)
              .ifPresent(
                  found ->
                      byName.merge(
                          found.nameStart(),
                          found,
                          (one, other) -> one.pattern() <= other.pattern() ? one : other));
        }
        return isLate() ? Outline.SKIPPED : nested(byName.values());
      }
    }
  }

  private int read(byte[] buffer, int offset) {
    int count = Math.clamp((long) source.length - offset, 0, buffer.length);
    System.arraycopy(source, Math.min(offset, source.length), buffer, 0, count);
    return count;
  }

  private boolean isLate() {
    return System.nanoTime() - deadline > 0;
  }

  private Optional<Found> found(TSQueryMatch match) {
    var parts = new HashMap<String, TSNode>();
    for (TSQueryCapture capture : match.getCaptures()) {
      parts.put(grammar.captures().get(capture.getIndex()), capture.getNode());
    }
    TSNode nameNode = requireNonNull(parts.remove("name"));
    TSNode verb = parts.remove("verb");
    TSNode owner = parts.remove("owner");
    var whole = parts.entrySet().iterator().next();
    Kind kind = Names.find(Kind.class, whole.getKey()).orElse(null);
    String name = kind == null ? typeName(nameNode) : textOf(nameNode);
    if (verb != null) {
      name = name.replaceAll("^\\w?[\"']|[\"']$", "");
      if (!name.matches("([A-Z]+ )?/.*") || !ROUTE_VERB.matcher(textOf(verb)).matches()) {
        return Optional.empty();
      }
    }
    return name.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Found(
                whole.getValue().getStartByte(),
                whole.getValue().getEndByte(),
                nameNode.getStartByte(),
                match.getPatternIndex(),
                kind,
                name,
                owner == null ? null : typeName(owner)));
  }

  private Outline nested(Collection<Found> all) {
    var definitions = new ArrayList<Outline.Definition>();
    var open = new ArrayDeque<Found>();
    for (Found found :
        all.stream()
            .sorted(
                Comparator.comparingInt(Found::start)
                    .thenComparingInt(each -> -each.end())
                    .thenComparingInt(Found::nameStart))
            .toList()) {
      // Two names of one declaration, as in `int a, b`, do not hold each other.
      while (!open.isEmpty()
          && (open.getFirst().end() <= found.start()
              || (open.getFirst().start() == found.start()
                  && open.getFirst().end() == found.end()))) {
        open.pop();
      }
      Found holder = open.peek();
      Kind kind = found.kind();
      if (kind != null) {
        boolean isMember =
            holder != null && (holder.kind() == null || HOLD_METHODS.contains(holder.kind()));
        int line = lineOf(found.nameStart());
        definitions.add(
            new Outline.Definition(
                line + 1,
                lineOf(found.end() - 1) + 1,
                kind == Kind.FUNCTION && isMember ? Kind.METHOD : kind,
                found.name(),
                found.owner() != null ? found.owner() : holder == null ? null : holder.name(),
                open.size(),
                shown(line, found.nameStart())));
      }
      if (kind != Kind.ROUTE) {
        open.push(found);
      }
    }
    return Outline.of(definitions);
  }

  private int lineOf(int offset) {
    int at = Arrays.binarySearch(lineEnds, offset);
    return at < 0 ? -at - 1 : at;
  }

  /** The line, or on a very long one the part from the name on. */
  private String shown(int line, int nameStart) {
    int lineStart = line == 0 ? 0 : lineEnds[line - 1] + 1;
    return text(nameStart - lineStart > SHOWN_CHARS ? nameStart : lineStart, lineEnds[line]);
  }

  private String typeName(TSNode type) {
    return TYPE_PREFIX.matcher(textOf(type).replaceFirst("(?s)[<\\[].*", "")).replaceAll("");
  }

  private String textOf(TSNode node) {
    return text(node.getStartByte(), node.getEndByte()).replace('\n', ' ');
  }

  private String text(int start, int end) {
    return Wording.cut(
        new String(source, start, Math.min(end - start, 8 * SHOWN_CHARS), UTF_8).strip(),
        SHOWN_CHARS);
  }
}
