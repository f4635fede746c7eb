package dev.fleetbridge.device.search.matching;

import java.util.List;

/** A parsed pattern. */
sealed interface Expression {
  int UNBOUNDED = -1;

  /** One given character. */
  record Literal(int codePoint, boolean anyCase) implements Expression {}

  /** One character out of a set, such as {@code [a-z]}, {@code \d} or the dot. */
  record CharacterSet(String source, boolean anyCase) implements Expression {}

  record Sequence(List<Expression> parts) implements Expression {}

  record Choice(List<Expression> options) implements Expression {}

  record Repeat(Expression body, int min, int max) implements Expression {}

  /**
   * What no automaton can match, such as look-around or a back-reference.
   *
   * @param implied something that the line must also match somewhere
   */
  record Irregular(Expression implied) implements Expression {
    static final Irregular IMPLYING_NOTHING = new Irregular(new Sequence(List.of()));
  }

  enum Anchor implements Expression {
    LINE_START,
    LINE_END,
    WORD_EDGE,
    NO_WORD_EDGE
  }
}
