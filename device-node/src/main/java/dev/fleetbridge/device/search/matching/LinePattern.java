package dev.fleetbridge.device.search.matching;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A compiled pattern. Threads share it, and each makes its own {@link LineFinder}. */
public final class LinePattern {
  private final Requirement requirement;
  private final List<Needle> needles;
  private final Function<Runnable, Engine> engines;
  private final Breaks breaks;

  private LinePattern(
      Expression expression, double engineCost, Breaks breaks, Function<Runnable, Engine> engines) {
    this.breaks = breaks;
    this.engines = engines;
    requirement = Requirements.of(expression);
    needles = Needles.of(requirement, engineCost);
  }

  public static LinePattern literal(String text, boolean anyCase) {
    var expression =
        new Expression.Sequence(
            text.codePoints()
                .<Expression>mapToObj(c -> ExpressionParser.literal(c, anyCase))
                .toList());
    return regular(expression, requireNonNull(Nfa.of(expression)));
  }

  /** Refuses a malformed pattern with INVALID_PATTERN. */
  public static LinePattern regex(String pattern, boolean anyCase) {
    String source = Dialect.toJava(pattern);
    ExpressionParser.Parsed parsed = ExpressionParser.parse(source, anyCase);
    Nfa nfa = Nfa.of(parsed.expression());
    if (nfa != null) {
      return regular(parsed.expression(), nfa);
    }
    Pattern checked = Backtracker.compile(source, parsed.forks(), anyCase);
    return new LinePattern(
        parsed.expression(),
        Needles.COST_OF_BACKTRACKING,
        new Breaks(_ -> true),
        checkpoint -> new Backtracker(checked, checkpoint));
  }

  private static LinePattern regular(Expression expression, Nfa nfa) {
    return new LinePattern(
        expression,
        Needles.COST_OF_AUTOMATON,
        new Breaks(nfa::reads),
        checkpoint -> new Dfa(nfa, checkpoint));
  }

  public Requirement requirement() {
    return requirement;
  }

  /**
   * Makes a finder for one thread.
   *
   * @param checkpoint is run often while matching is slow, and ends the matching by throwing
   */
  public LineFinder finder(Runnable checkpoint) {
    return new LineFinder(needles, breaks, engines.apply(checkpoint));
  }
}
