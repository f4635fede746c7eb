package dev.fleetbridge.policy.git;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Arguments with which git only reads, and whose every option is known.
 *
 * @param command the subcommand, with its verb if it has one
 * @param options each as one word, with its value
 * @param operands revisions, and perhaps paths after them
 * @param paths "--" and what follows it, or nothing
 */
public record GitRead(
    String command, List<String> options, List<String> operands, List<String> paths) {
  /** With other arguments, these change things. */
  private static final Set<String> ALSO_CHANGE = Set.of("branch", "tag", "remote");

  private static final Pattern RAW_OBJECT =
      Pattern.compile("(?s)^--format=.*%\\(\\*?raw|^--sort=.*raw");

  /** Empty if git might change something. A read with an unknown option is refused. */
  public static Optional<GitRead> of(List<String> args) {
    List<String> words =
        args.getFirst().equals("reflog") && (args.size() == 1 || args.get(1).startsWith("-"))
            ? Stream.concat(Stream.of("reflog", "show"), args.stream().skip(1)).toList()
            : args;
    int named =
        words.size() > 1 && ReadOptions.BY_COMMAND.containsKey(words.get(0) + " " + words.get(1))
            ? 2
            : 1;
    String command = String.join(" ", words.subList(0, named));
    Set<String> allowed = ReadOptions.BY_COMMAND.get(command);
    if (allowed == null) {
      return Optional.empty();
    }
    var options = new ArrayList<String>();
    var operands = new ArrayList<String>();
    var rest = new ArrayDeque<>(words.subList(named, words.size()));
    while (!rest.isEmpty() && !rest.getFirst().equals("--")) {
      String word = rest.removeFirst();
      if (!word.startsWith("-")) {
        operands.add(word);
      } else if (!takeOption(word, rest, allowed, options)) {
        if (ALSO_CHANGE.contains(command)) {
          return Optional.empty();
        }
        throw unknown(command, word, allowed);
      }
    }
    var read = new GitRead(command, options, operands, List.copyOf(rest));
    boolean namesSomething = !operands.isEmpty() || !rest.isEmpty();
    if (ALSO_CHANGE.contains(command) && namesSomething && !read.has("-l", "--list")) {
      return Optional.empty();
    }
    // Stash drops the "--" and hands the rest to log, where "-p" is an option again.
    if (command.equals("stash list") && !rest.isEmpty()) {
      throw unknown(command, "--", allowed);
    }
    if (options.stream().anyMatch(RAW_OBJECT.asPredicate())) {
      throw new Refusal(
          ErrorCode.COMMAND_DENIED,
          "The field raw could print a file on the deny list, since a ref can point at one.",
          "Use contents, or show REVISION:PATH.");
    }
    return Optional.of(read);
  }

  public boolean has(String... names) {
    return options.stream().map(ReadOptions::nameOf).anyMatch(List.of(names)::contains);
  }

  public boolean printsPatch() {
    return options.stream().anyMatch(option -> ReadOptions.holds(ReadOptions.PATCH, option));
  }

  /** Whether the commits that it lists depend on what files hold. */
  public boolean searchesContent() {
    return options.stream().anyMatch(option -> ReadOptions.holds(ReadOptions.SEARCH, option));
  }

  /** The options that decide which commits and files it covers. */
  public List<String> selectingOptions() {
    // A graph also orders the commits, and either option keeps merges that would be dropped.
    Stream<String> implied =
        has("--graph")
            ? Stream.of("--topo-order", "--parents")
            : has("--parents") ? Stream.of("--parents") : Stream.empty();
    return Stream.concat(
            implied,
            options.stream().filter(option -> !ReadOptions.holds(ReadOptions.DISPLAY, option)))
        .toList();
  }

  private static boolean takeOption(
      String word, Deque<String> rest, Set<String> allowed, List<String> options) {
    if (word.length() < 2) {
      return false;
    }
    String name = ReadOptions.nameOf(word);
    boolean joined = word.length() > name.length();
    if ((joined ? allowed.contains(name + "=") : allowed.contains(name))
        || allowed.contains(name + "?")
        || (word.matches("-\\d+") && (allowed.contains("-n=") || allowed.contains("--oneline")))) {
      return options.add(word);
    }
    if (allowed.contains(name + "=")) {
      // Without a value, git would take the next word for it.
      return !rest.isEmpty()
          && !rest.getFirst().isEmpty()
          && options.add(name + (name.startsWith("--") ? "=" : "") + rest.removeFirst());
    }
    List<String> letters = word.chars().skip(1).mapToObj(letter -> "-" + (char) letter).toList();
    return allowed.containsAll(letters) && options.addAll(letters);
  }

  private static Refusal unknown(String command, String word, Set<String> allowed) {
    return new Refusal(
        ErrorCode.COMMAND_DENIED,
        Names.quote(word)
            + " is not an option that the git tool allows with "
            + command
            + ", or it lacks its value.",
        allowed.stream()
            .map(option -> option.replace("?", ""))
            .sorted()
            .collect(Collectors.joining(" ", "It allows: ", "")));
  }
}
