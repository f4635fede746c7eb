package dev.fleetbridge.device.ignore;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The ignore rules in force inside one folder. Start with {@link #atRoot} and {@link #enter} each
 * folder on the way down. They hold whether or not the folder is in a repository.
 */
public final class IgnoreRules {
  /** The rules of a root that has no ignore files. */
  public static final IgnoreRules NONE = new IgnoreRules(List.of(), List.of());

  /** A larger ignore file is not read. */
  public static final int MAX_FILE_BYTES = 1 << 20;

  private final List<String> folder;

  /** The weakest first. */
  private final List<Rule> rules;

  private record Rule(Glob glob, int depth, boolean foldersOnly, boolean ignores) {}

  /**
   * What one folder adds to the rules.
   *
   * @param gitignore the text of its .gitignore, or empty
   * @param repository whether it holds a .git, which ends the reach of the rules above it
   * @param exclude the text of its .git/info/exclude, or empty
   */
  public record Sources(String gitignore, boolean repository, String exclude) {
    public static final Sources NONE = new Sources("", false, "");
  }

  private IgnoreRules(List<String> folder, List<Rule> rules) {
    this.folder = folder;
    this.rules = rules;
  }

  public static IgnoreRules atRoot(Sources sources) {
    return NONE.with(List.of(), sources);
  }

  /** The rules inside the subfolder of that name. */
  public IgnoreRules enter(String name, Sources sources) {
    var below = new ArrayList<>(folder);
    below.add(name);
    return with(below, sources);
  }

  /** Whether an entry of this folder is ignored. A link to a folder is no folder. */
  public boolean ignores(String name, boolean isFolder) {
    for (int i = rules.size() - 1; i >= 0; i--) {
      Rule rule = rules.get(i);
      if ((isFolder || !rule.foldersOnly()) && rule.glob().matches(folder, rule.depth(), name)) {
        return rule.ignores();
      }
    }
    return false;
  }

  private IgnoreRules with(List<String> below, Sources sources) {
    if (sources.equals(Sources.NONE)) {
      return new IgnoreRules(below, rules);
    }
    var all = new ArrayList<Rule>(sources.repository() ? List.of() : rules);
    Stream.concat(sources.exclude().lines(), sources.gitignore().lines())
        .forEach(line -> parse(line, below.size()).ifPresent(all::add));
    return new IgnoreRules(below, all);
  }

  private static Optional<Rule> parse(String line, int depth) {
    int end = line.length();
    while (end > 0 && line.charAt(end - 1) == ' ' && !line.startsWith("\\", end - 2)) {
      end--;
    }
    boolean negated = line.startsWith("!");
    boolean foldersOnly = line.startsWith("/", end - 1);
    String glob = line.substring(negated ? 1 : 0, foldersOnly ? end - 1 : end);
    if (glob.isEmpty() || line.startsWith("#")) {
      return Optional.empty();
    }
    try {
      return Optional.of(new Rule(new Glob(glob, false), depth, foldersOnly, !negated));
    } catch (IllegalArgumentException malformed) {
      return Optional.empty(); // For git too, such a line matches nothing.
    }
  }
}
