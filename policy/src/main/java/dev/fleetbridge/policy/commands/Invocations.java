package dev.fleetbridge.policy.commands;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the programs that a command line runs, also behind wrappers and in nested shells. */
final class Invocations {
  private static final int MAX_NESTING = 8;

  /** Words that are followed by the real command, each with its options that take a value. */
  private static final Map<String, Set<String>> WRAPPERS = wrappers();

  private static final Pattern SETTING = Pattern.compile("\\w+=.*|[\\d.]+[smhd]?", Pattern.DOTALL);
  private static final Pattern SCRIPT_OPTION = Pattern.compile("(?i)-[a-z]{0,3}c|-command|/c|/k");

  private final List<Invocation> found = new ArrayList<>();

  private Invocations() {}

  static List<Invocation> in(String line, Shell.Dialect dialect) {
    var search = new Invocations();
    search.read(line, dialect, 0);
    return search.found;
  }

  private void read(String line, Shell.Dialect dialect, int depth) {
    if (depth > MAX_NESTING) {
      return;
    }
    var words = new ArrayList<String>();
    var outputs = new ArrayList<String>();
    String redirection = "";
    String pipedFrom = "";
    for (Lexer.Token token : Lexer.split(line + "\n;", dialect)) {
      switch (token) {
        case Lexer.Substitution(String inner) -> read(inner, dialect, depth + 1);
        case Lexer.Word(String text) -> {
          if (redirection.isEmpty()) {
            words.add(text);
          } else if (redirection.startsWith(">")) {
            outputs.add(text);
          }
          redirection = "";
        }
        case Lexer.Operator(String text) when text.startsWith("<") || text.startsWith(">") ->
            redirection = text;
        case Lexer.Operator(String text) -> {
          Invocation run = unwrapped(new Invocation("", words, outputs, pipedFrom));
          add(run, dialect, depth);
          pipedFrom = text.equals("|") ? run.program() : "";
          words = new ArrayList<>();
          outputs = new ArrayList<>();
        }
      }
    }
  }

  private void add(Invocation run, Shell.Dialect dialect, int depth) {
    found.add(run);
    List<String> arguments = run.arguments();
    if (run.program().equals("eval")) {
      read(String.join(" ", arguments), dialect, depth + 1);
    }
    Optional<Shell.Dialect> nested = Shell.named(run.program()).map(Shell::dialect);
    for (int i = 0; nested.isPresent() && i + 1 < arguments.size(); i++) {
      if (SCRIPT_OPTION.matcher(arguments.get(i)).matches()) {
        int end = nested.get() == Shell.Dialect.POSIX ? i + 2 : arguments.size();
        read(String.join(" ", arguments.subList(i + 1, end)), nested.get(), depth + 1);
        return;
      }
    }
  }

  /** Skips settings, keywords and wrappers with their options: "A=1 sudo -u x rm f" runs rm. */
  private static Invocation unwrapped(Invocation line) {
    List<String> words = line.arguments();
    Set<String> valued = Set.of();
    int at = 0;
    for (; at < words.size(); at++) {
      String word = words.get(at);
      Set<String> wrapper = WRAPPERS.get(Invocation.nameOf(word));
      if (wrapper != null) {
        valued = wrapper;
      } else if (valued.contains(word)) {
        at++;
      } else if (!word.startsWith("-") && !SETTING.matcher(word).matches()) {
        break;
      }
    }
    return line.from(at);
  }

  private static Map<String, Set<String>> wrappers() {
    var all = new HashMap<String, Set<String>>();
    Stream.of(
            "{", "!", "if", "then", "elif", "else", "while", "until", "do", "time", "exec", "nohup",
            "setsid", "nice", "stdbuf", "busybox")
        .forEach(name -> all.put(name, Set.of()));
    // "command -v reboot" only looks a name up.
    all.put("command", Set.of("-v", "-V"));
    all.put("sudo", Set.of("-u", "-g"));
    all.put("doas", Set.of("-u"));
    all.put("env", Set.of("-u", "-C"));
    all.put("timeout", Set.of("-s"));
    all.put("xargs", Set.of("-I", "-d", "-a"));
    return Map.copyOf(all);
  }
}
