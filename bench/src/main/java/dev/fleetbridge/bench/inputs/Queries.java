package dev.fleetbridge.bench.inputs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Draws searches from a tree's own text, so that a new seed gives patterns nobody has tuned on. */
public final class Queries {
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z][A-Za-z_]{9,23}");
  private static final int MAX_MATCHES = 40;
  private static final int MAX_DRAWS = 150;

  private final Path folder;
  private final List<String> files;
  private final Random random;
  private final Counter counter;

  /** Says how many matches a search has. */
  @FunctionalInterface
  public interface Counter {
    int matches(Query query) throws Exception;
  }

  public Queries(Path folder, SourceTree tree, long seed, Counter counter) {
    this.folder = folder;
    this.files = tree.files();
    this.random = new Random(seed);
    this.counter = counter;
  }

  public List<Query> literals(int count) throws Exception {
    return selective(count, () -> new Query(Query.Kind.LITERAL, identifier(), false));
  }

  /** Alternatives, a gap within a name, and a name with classes around it, in turn. */
  public List<Query> regexes(int count) throws Exception {
    List<Callable<String>> forms =
        List.of(
            () -> identifier() + "|" + identifier(),
            () -> identifier().replaceFirst("(.{4})..", "$1[A-Za-z_]+"),
            () -> "[ .(]" + identifier() + " *[(=;,]");
    var queries = new ArrayList<Query>();
    for (int i = 0; i < count; i++) {
      Callable<String> form = forms.get(i % forms.size());
      queries.addAll(selective(1, () -> new Query(Query.Kind.REGEX, form.call(), false)));
    }
    return queries;
  }

  /** Runs of character classes. They hold no literal that an index could look up. */
  public List<Query> unindexable(int count) throws Exception {
    return selective(
        count,
        () -> {
          String pattern =
              "[A-Z]{%d}[0-9]{%d}[a-z]{%d}"
                  .formatted(random.nextInt(2, 8), random.nextInt(2, 5), random.nextInt(2, 8));
          return new Query(Query.Kind.REGEX, pattern, false);
        });
  }

  /** Globs such as {@code *Buffer*.java}. */
  public List<Query> names(int count) throws Exception {
    return selective(
        count,
        () -> {
          Matcher name = Pattern.compile("(\\w{6})\\w*(\\.\\w+)$").matcher(anyFile());
          String glob = name.find() ? "*" + name.group(1) + "*" + name.group(2) : "README.md";
          return new Query(Query.Kind.NAME, glob, false);
        });
  }

  private List<Query> selective(int count, Callable<Query> draw) throws Exception {
    var queries = new LinkedHashSet<Query>();
    for (int draws = 0; queries.size() < count; draws++) {
      if (draws == MAX_DRAWS) {
        throw new IOException("The tree has too little varied text to draw patterns from.");
      }
      Query query = draw.call();
      int matches = counter.matches(query);
      if (matches > 0 && matches <= MAX_MATCHES) {
        queries.add(query);
        System.err.println("    " + query.pattern() + " matches " + matches + " times");
      }
    }
    return List.copyOf(queries);
  }

  private String identifier() throws IOException {
    for (int draws = 0; draws < MAX_DRAWS; draws++) {
      String text = Files.readString(folder.resolve(anyFile()));
      List<String> names =
          IDENTIFIER.matcher(text).results().map(MatchResult::group).distinct().toList();
      if (!names.isEmpty()) {
        return names.get(random.nextInt(names.size()));
      }
    }
    throw new IOException("The tree has no long words to search for.");
  }

  private String anyFile() {
    return files.get(random.nextInt(files.size()));
  }
}
