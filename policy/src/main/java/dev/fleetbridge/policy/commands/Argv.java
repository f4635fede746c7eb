package dev.fleetbridge.policy.commands;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A command line as allowlist mode reads it: one program and its arguments, with no shell. */
public final class Argv {
  private static final Pattern PLAIN = Pattern.compile("[\\w./:=+-]+");

  private Argv() {}

  /** The words of the line. Quotes group them, and nothing is expanded. */
  public static List<String> parse(String line, boolean windows) {
    var words = new ArrayList<String>();
    for (Lexer.Token token :
        Lexer.split(line.strip(), windows ? Shell.Dialect.CMD : Shell.Dialect.POSIX)) {
      switch (token) {
        case Lexer.Word(String text) -> words.add(text);
        case Lexer.Operator(String text) when text.equals("\"") || text.equals("'") ->
            throw invalid("The command has an unclosed " + text + " quote.");
        case Lexer.Operator(String text) ->
            throw needsShell(text.equals("\n") ? "A line break" : Names.quote(text));
        case Lexer.Substitution _ -> throw needsShell("Command substitution");
      }
    }
    if (words.isEmpty()) {
      throw invalid("The command names no program.");
    }
    return words;
  }

  /** A line in which a POSIX shell, and {@link #parse}, find exactly these words. */
  public static String line(List<String> words) {
    return words.stream().map(Argv::quoted).collect(Collectors.joining(" "));
  }

  /** Whether PowerShell and cmd also read the word as {@link #line} spells it. */
  public static boolean isPortable(String word) {
    return word.chars().noneMatch(letter -> letter < ' ' || "\"$`\\%!“”„".indexOf(letter) >= 0);
  }

  private static String quoted(String word) {
    if (PLAIN.matcher(word).matches()) {
      return word;
    }
    return isPortable(word) ? '"' + word + '"' : "'" + word.replace("'", "'\\''") + "'";
  }

  private static Refusal invalid(String message) {
    return new Refusal(ErrorCode.INVALID_ARGUMENT, message, "Correct it and call again.");
  }

  private static Refusal needsShell(String what) {
    return new Refusal(
        ErrorCode.COMMAND_DENIED,
        what + " needs a shell, and this device runs only single programs from its allowlist.",
        "Run one program a call, and quote such characters where they are plain text.");
  }
}
