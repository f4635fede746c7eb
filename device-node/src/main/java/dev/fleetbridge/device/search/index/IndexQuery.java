package dev.fleetbridge.device.search.index;

import dev.fleetbridge.device.disk.NameBytes;
import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.search.matching.Requirement;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Asks the index which files a pattern cannot match. Threads share it. */
public final class IndexQuery {
  private final Filter filter;
  private final Runnable onGap;

  /** What the index knows of a file. */
  public enum Answer {
    MUST_READ,
    NO_MATCH,
    BINARY
  }

  private sealed interface Filter {
    Filter ANYTHING = new AllOf(new int[0], List.of());

    boolean admits(long[] summary);
  }

  private static final class AllOf implements Filter {
    private final int[] grams;
    private final Filter[] parts;

    AllOf(int[] grams, List<Filter> parts) {
      this.grams = grams;
      this.parts = parts.toArray(Filter[]::new);
    }

    @Override
    public boolean admits(long[] summary) {
      if (!Summaries.mayHoldAll(summary, grams)) {
        return false;
      }
      for (Filter part : parts) {
        if (!part.admits(summary)) {
          return false;
        }
      }
      return true;
    }
  }

  private static final class AnyOf implements Filter {
    private final Filter[] options;

    AnyOf(List<Filter> options) {
      this.options = options.toArray(Filter[]::new);
    }

    @Override
    public boolean admits(long[] summary) {
      for (Filter option : options) {
        if (option.admits(summary)) {
          return true;
        }
      }
      return false;
    }
  }

  /** Runs {@code onGap} for each file that the index should know and does not. */
  public IndexQuery(Requirement requirement, Runnable onGap) {
    filter = compile(requirement);
    this.onGap = onGap;
  }

  /** Answers for some files of one folder. {@code stampOf} gives a name's present stamp there. */
  public Answer[] ask(List<KnownEntry> files, ToLongFunction<byte[]> stampOf) {
    var summaries = new long[files.size()][];
    var names = new byte[files.size()][];
    // With no system call in this loop, the processor waits for many files' memory at once.
    for (int i = 0; i < summaries.length; i++) {
      summaries[i] = files.get(i).summary();
      names[i] = NameBytes.encode(files.get(i).name());
    }
    var answers = new Answer[files.size()];
    for (int i = 0; i < answers.length; i++) {
      answers[i] = guess(summaries[i]);
    }
    for (int i = 0; i < answers.length; i++) {
      if (answers[i] != Answer.MUST_READ
          && Summaries.stampOf(summaries[i]) != stampOf.applyAsLong(names[i])) {
        onGap.run();
        answers[i] = Answer.MUST_READ;
      }
    }
    return answers;
  }

  /** The answer, if the file has not changed. */
  public Answer guess(long @Nullable [] summary) {
    if (summary == null) {
      onGap.run();
      return Answer.MUST_READ;
    }
    if (Summaries.isBinary(summary)) {
      return Answer.BINARY;
    }
    return Summaries.isUsable(summary) && !filter.admits(summary)
        ? Answer.NO_MATCH
        : Answer.MUST_READ;
  }

  private static Filter compile(Requirement requirement) {
    return switch (requirement) {
      case Requirement.Text(String text) -> {
        int[] grams = Grams.of(text);
        yield grams.length == 0 ? Filter.ANYTHING : new AllOf(grams, List.of());
      }
      case Requirement.All(var parts) -> {
        List<Filter> telling =
            parts.stream()
                .map(IndexQuery::compile)
                .filter(part -> !part.equals(Filter.ANYTHING))
                .toList();
        yield switch (telling.size()) {
          case 0 -> Filter.ANYTHING;
          case 1 -> telling.getFirst();
          default -> new AllOf(new int[0], telling);
        };
      }
      case Requirement.Any(var options) -> {
        List<Filter> all = options.stream().map(IndexQuery::compile).toList();
        if (all.contains(Filter.ANYTHING)) {
          yield Filter.ANYTHING;
        }
        yield all.size() == 1 ? all.getFirst() : new AnyOf(all);
      }
    };
  }
}
