package dev.fleetbridge.policy.commands;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Splits a command line into words and operators. It expands nothing and never fails. */
final class Lexer {
  private static final String SEPARATORS = ";&|()\n";

  /** A piece of a command line. */
  sealed interface Token {}

  /** A word without its quotes. */
  record Word(String text) implements Token {}

  /** Something that only a shell understands: a separator, a redirection or an unclosed quote. */
  record Operator(String text) implements Token {}

  /** A command whose output becomes part of a word. */
  record Substitution(String line) implements Token {}

  private final String line;
  private final Shell.Dialect dialect;
  private final List<Token> tokens = new ArrayList<>();
  private final Deque<String> hereDocumentEnds = new ArrayDeque<>();
  private final StringBuilder word = new StringBuilder();
  private boolean inWord;
  private int at;

  private Lexer(String line, Shell.Dialect dialect) {
    this.line = line;
    this.dialect = dialect;
  }

  static List<Token> split(String line, Shell.Dialect dialect) {
    var lexer = new Lexer(line, dialect);
    while (lexer.at < line.length()) {
      lexer.take(line.charAt(lexer.at++));
    }
    lexer.endWord();
    return lexer.tokens;
  }

  private void take(char c) {
    if (c == '"' || (c == '\'' && dialect != Shell.Dialect.CMD)) {
      quoted(c);
    } else if (c == escape() && at < line.length()) {
      escaped();
    } else if (startsSubstitution(c)) {
      substitution(c);
    } else if (c == '#' && !inWord && dialect != Shell.Dialect.CMD) {
      upTo('\n');
    } else if (c == '<' || c == '>') {
      redirection(c);
    } else if (SEPARATORS.indexOf(c) >= 0) {
      separator(c);
    } else if (c == ' ' || c == '\t' || c == '\r') {
      endWord();
    } else {
      append(c);
    }
  }

  private char escape() {
    return switch (dialect) {
      case POSIX -> '\\';
      case POWERSHELL -> '`';
      case CMD -> '^';
    };
  }

  private void escaped() {
    char c = line.charAt(at++);
    if (c != '\n') {
      append(c);
    }
  }

  private void quoted(char quote) {
    inWord = true;
    while (at < line.length()) {
      char c = line.charAt(at++);
      if (c == quote) {
        return;
      } else if (quote == '"' && c == escape() && nextIsOneOf("\"\\$`\n")) {
        escaped();
      } else if (quote == '"' && startsSubstitution(c)) {
        substitution(c);
      } else {
        append(c);
      }
    }
    tokens.add(new Operator(String.valueOf(quote)));
  }

  private boolean startsSubstitution(char c) {
    return (c == '$' && nextIsOneOf("(")) || (c == '`' && dialect == Shell.Dialect.POSIX);
  }

  private void substitution(char opener) {
    tokens.add(new Substitution(opener == '`' ? upTo('`') : parenthesised()));
    at++;
    // The word now holds something unknown, so "$(pwd)/" is not taken for "/".
    append('$');
  }

  private String parenthesised() {
    int start = ++at;
    for (int depth = 1; at < line.length(); at++) {
      char c = line.charAt(at);
      if (c == '(') {
        depth++;
      } else if (c == ')' && --depth == 0) {
        break;
      }
    }
    return line.substring(start, at);
  }

  private void redirection(char direction) {
    if (inWord && word.length() == 1 && Character.isDigit(word.charAt(0))) {
      word.setLength(0);
      inWord = false;
    }
    endWord();
    int start = at - 1;
    while (nextIsOneOf(direction == '>' ? ">&|" : "<&-")) {
      at++;
    }
    tokens.add(new Operator(line.substring(start, at)));
  }

  private void separator(char c) {
    endWord();
    boolean doubled = (c == '|' || c == '&') && nextIsOneOf(String.valueOf(c));
    at += doubled ? 1 : 0;
    tokens.add(new Operator(String.valueOf(c).repeat(doubled ? 2 : 1)));
    if (c == '\n') {
      skipHereDocuments();
    }
  }

  /** Their text is data, however much it looks like commands. */
  private void skipHereDocuments() {
    while (!hereDocumentEnds.isEmpty() && at < line.length()) {
      if (upTo('\n').strip().equals(hereDocumentEnds.peek())) {
        hereDocumentEnds.remove();
      }
      at++;
    }
  }

  private String upTo(char end) {
    int start = at;
    int found = line.indexOf(end, at);
    at = found < 0 ? line.length() : found;
    return line.substring(start, at);
  }

  private boolean nextIsOneOf(String characters) {
    return at < line.length() && characters.indexOf(line.charAt(at)) >= 0;
  }

  private void append(char c) {
    word.append(c);
    inWord = true;
  }

  private void endWord() {
    if (!inWord) {
      return;
    }
    if (!tokens.isEmpty()
        && tokens.getLast() instanceof Operator(String text)
        && (text.equals("<<") || text.equals("<<-"))) {
      hereDocumentEnds.add(word.toString());
    }
    tokens.add(new Word(word.toString()));
    word.setLength(0);
    inWord = false;
  }
}
