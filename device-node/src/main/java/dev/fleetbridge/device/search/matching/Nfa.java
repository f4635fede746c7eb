package dev.fleetbridge.device.search.matching;

import dev.fleetbridge.device.search.matching.Expression.Anchor;
import dev.fleetbridge.device.search.matching.Expression.CharacterSet;
import dev.fleetbridge.device.search.matching.Expression.Choice;
import dev.fleetbridge.device.search.matching.Expression.Irregular;
import dev.fleetbridge.device.search.matching.Expression.Literal;
import dev.fleetbridge.device.search.matching.Expression.Repeat;
import dev.fleetbridge.device.search.matching.Expression.Sequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An expression as a graph of steps (Thompson's construction). It never changes once built. */
final class Nfa {
  private static final int MAX_STEPS = 20_000;

  private final List<Step> steps = new ArrayList<>();
  private final Map<Expression, IntPredicate> tests = new HashMap<>();
  private final int start;
  private final boolean hasWordEdges;

  sealed interface Step {}

  record Read(IntPredicate test, int next) implements Step {}

  record Fork(int one, int other) implements Step {}

  record Assert(Anchor anchor, int next) implements Step {}

  record Accept() implements Step {}

  private Nfa(Expression expression) {
    start = compile(expression, add(new Accept()));
    hasWordEdges =
        steps.stream()
            .anyMatch(
                step ->
                    step instanceof Assert(Anchor anchor, _)
                        && (anchor == Anchor.WORD_EDGE || anchor == Anchor.NO_WORD_EDGE));
  }

  /** Null if the expression is irregular, or if its counted repeats make the graph too large. */
  static @Nullable Nfa of(Expression expression) {
    return sizeOf(expression) <= MAX_STEPS ? new Nfa(expression) : null;
  }

  int start() {
    return start;
  }

  boolean hasWordEdges() {
    return hasWordEdges;
  }

  Step step(int index) {
    return steps.get(index);
  }

  /** Whether a match can hold this character. */
  boolean reads(int character) {
    return steps.stream()
        .anyMatch(step -> step instanceof Read read && read.test().test(character));
  }

  private static double sizeOf(Expression expression) {
    return switch (expression) {
      case Literal _, CharacterSet _, Anchor _ -> 1;
      case Sequence(var parts) -> parts.stream().mapToDouble(Nfa::sizeOf).sum();
      case Choice(var options) -> options.stream().mapToDouble(option -> sizeOf(option) + 1).sum();
      case Repeat(var body, int min, int max) -> (sizeOf(body) + 1) * Math.max(min + 1.0, max);
      case Irregular _ -> Double.POSITIVE_INFINITY;
    };
  }

  /** Returns the first step of the expression, whose last steps lead to {@code next}. */
  private int compile(Expression expression, int next) {
    return switch (expression) {
      case Literal literal -> add(new Read(testOf(literal), next));
      case CharacterSet set ->
          add(new Read(tests.computeIfAbsent(set, _ -> testOf(set.source(), set.anyCase())), next));
      case Anchor anchor -> add(new Assert(anchor, next));
      case Repeat repeat -> compileRepeat(repeat, next);
      case Irregular _ -> throw new IllegalArgumentException("Not a regular expression");
      case Sequence(var parts) -> {
        int first = next;
        for (Expression part : parts.reversed()) {
          first = compile(part, first);
        }
        yield first;
      }
      case Choice(var options) -> {
        int first = compile(options.getFirst(), next);
        for (Expression option : options.subList(1, options.size())) {
          first = add(new Fork(compile(option, next), first));
        }
        yield first;
      }
    };
  }

  private int compileRepeat(Repeat repeat, int next) {
    int first = next;
    if (repeat.max() == Expression.UNBOUNDED) {
      first = add(new Fork(next, next));
      steps.set(first, new Fork(compile(repeat.body(), first), next));
    }
    for (int i = repeat.min(); i < repeat.max(); i++) {
      first = add(new Fork(compile(repeat.body(), first), next));
    }
    for (int i = 0; i < repeat.min(); i++) {
      first = compile(repeat.body(), first);
    }
    return first;
  }

  private int add(Step step) {
    steps.add(step);
    return steps.size() - 1;
  }

  private static IntPredicate testOf(Literal literal) {
    int wanted = literal.anyCase() ? Utf8.fold(literal.codePoint()) : literal.codePoint();
    return literal.anyCase() ? c -> Utf8.fold(c) == wanted : c -> c == wanted;
  }

  static IntPredicate testOf(String set, boolean anyCase) {
    Pattern pattern = Dialect.compile(set, anyCase);
    var known = new byte[128]; // Threads may race to store the same answer.
    return c -> {
      if (c >= known.length) {
        return pattern.matcher(Character.toString(c)).matches();
      }
      if (known[c] == 0) {
        known[c] = (byte) (pattern.matcher(Character.toString(c)).matches() ? 1 : -1);
      }
      return known[c] > 0;
    };
  }
}
