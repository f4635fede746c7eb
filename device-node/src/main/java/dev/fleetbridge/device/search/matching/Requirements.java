package dev.fleetbridge.device.search.matching;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.search.matching.Expression.Anchor;
import dev.fleetbridge.device.search.matching.Expression.CharacterSet;
import dev.fleetbridge.device.search.matching.Expression.Choice;
import dev.fleetbridge.device.search.matching.Expression.Irregular;
import dev.fleetbridge.device.search.matching.Expression.Literal;
import dev.fleetbridge.device.search.matching.Expression.Repeat;
import dev.fleetbridge.device.search.matching.Expression.Sequence;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the {@link Requirement} of an expression. */
final class Requirements {
  private static final int MAX_SPELLINGS = 16;
  private static final List<String> EMPTY = List.of("");
  private static final Pattern FEW_LETTERS = Pattern.compile("\\[\\w{1,4}]");

  private Requirements() {}

  static Requirement of(Expression expression) {
    List<String> all = spellings(expression);
    if (all != null) {
      return oneOf(all);
    }
    return switch (expression) {
      case Sequence(var parts) -> ofSequence(parts);
      case Choice(var options) ->
          new Requirement.Any(options.stream().map(Requirements::of).toList());
      case Repeat repeat -> repeat.min() > 0 ? of(repeat.body()) : Requirement.NOTHING;
      case Irregular(var implied) -> of(implied);
      case Literal _, CharacterSet _, Anchor _ -> Requirement.NOTHING;
    };
  }

  /** Neighbours with few spellings join into longer texts, which are rarer. */
  private static Requirement ofSequence(List<Expression> parts) {
    var required = new ArrayList<Requirement>();
    List<String> run = EMPTY;
    for (Expression part : parts) {
      List<String> next = spellings(part);
      List<String> longer = join(run, next);
      if (longer != null) {
        run = longer;
        continue;
      }
      required.add(oneOf(run));
      if (next == null) {
        required.add(of(part));
      }
      run = requireNonNullElse(next, EMPTY);
    }
    required.add(oneOf(run));
    return new Requirement.All(required);
  }

  /** Every text that the expression matches, case aside, or null if there are many. */
  private static @Nullable List<String> spellings(Expression expression) {
    return switch (expression) {
      case Literal literal -> List.of(Character.toString(literal.codePoint()));
      case CharacterSet set -> lettersOf(set.source());
      case Anchor _ -> EMPTY;
      case Irregular _ -> null;
      case Repeat(var body, int min, int max) when max == 1 ->
          min == 1 ? spellings(body) : union(spellings(body), EMPTY);
      case Repeat _ -> null;
      case Sequence(var parts) -> {
        List<String> joined = EMPTY;
        for (int i = 0; joined != null && i < parts.size(); i++) {
          joined = join(joined, spellings(parts.get(i)));
        }
        yield joined;
      }
      case Choice(var options) -> {
        List<String> all = List.of();
        for (int i = 0; all != null && i < options.size(); i++) {
          all = union(all, spellings(options.get(i)));
        }
        yield all;
      }
    };
  }

  private static @Nullable List<String> lettersOf(String set) {
    if (!FEW_LETTERS.matcher(set).matches()) {
      return null;
    }
    String letters = set.substring(1, set.length() - 1).toLowerCase(Locale.ROOT);
    return letters.chars().distinct().mapToObj(Character::toString).toList();
  }

  private static @Nullable List<String> join(List<String> heads, @Nullable List<String> tails) {
    if (tails == null || heads.size() * tails.size() > MAX_SPELLINGS) {
      return null;
    }
    var joined = new ArrayList<String>();
    heads.forEach(head -> tails.forEach(tail -> joined.add(head + tail)));
    return joined;
  }

  private static @Nullable List<String> union(
      @Nullable List<String> some, @Nullable List<String> others) {
    if (some == null || others == null || some.size() + others.size() > MAX_SPELLINGS) {
      return null;
    }
    return Stream.concat(some.stream(), others.stream()).toList();
  }

  private static Requirement oneOf(List<String> texts) {
    return new Requirement.Any(texts.stream().<Requirement>map(Requirement.Text::new).toList());
  }
}
