package dev.fleetbridge.device.documents.pdf;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Puts a page's text in order. Most programs draw it as it is read, columns and table cells
 * included, so that order stands except where the places on the page contradict it.
 */
final class ReadingOrder {
  /**
   * Every passage is compared with every other. A map or plan with more is read as it was drawn.
   */
  private static final int MAX_COMPARED = 1500;

  private final List<Passage> passages;
  private final double highest;
  private final double lowest;

  private ReadingOrder(List<Passage> passages) {
    this.passages = passages;
    highest = passages.stream().mapToDouble(Passage::top).min().orElse(0);
    lowest = passages.stream().mapToDouble(Passage::bottom).max().orElse(0);
  }

  /** Text that is turned another way than most, such as a stamp, comes last. */
  static String textOf(List<Phrase> phrases) {
    var byTurn = new TreeMap<Integer, List<Phrase>>();
    for (Phrase phrase : phrases) {
      if (!phrase.text().toString().isBlank()) {
        byTurn.computeIfAbsent(phrase.degrees(), _ -> new ArrayList<>()).add(phrase);
      }
    }
    var text = new StringBuilder();
    byTurn.values().stream()
        .sorted(
            Comparator.comparingInt(
                turned -> -turned.stream().mapToInt(phrase -> phrase.text().length()).sum()))
        .flatMap(turned -> passagesOf(turned).stream())
        .forEach(passage -> passage.appendTo(text.append(text.isEmpty() ? "" : "\n\n")));
    return text.toString();
  }

  private static List<Passage> passagesOf(List<Phrase> phrases) {
    var drawn = new ArrayList<Passage>();
    for (Phrase phrase : phrases) {
      if (drawn.isEmpty() || !drawn.getLast().add(phrase)) {
        drawn.add(new Passage(phrase));
      }
    }
    if (drawn.size() > MAX_COMPARED) {
      return drawn;
    }
    var joined = new ArrayList<Passage>();
    for (Passage passage : drawn) {
      if (joined.stream().noneMatch(earlier -> earlier.absorb(passage))) {
        joined.add(passage);
      }
    }
    return new ReadingOrder(joined).sorted();
  }

  /** Each time, the first drawn of those that wait for the fewest others. */
  private List<Passage> sorted() {
    var waiting = new LinkedHashMap<Passage, Long>();
    passages.forEach(
        each ->
            waiting.put(each, passages.stream().filter(other -> precedes(other, each)).count()));
    var sorted = new ArrayList<Passage>();
    while (!waiting.isEmpty()) {
      Passage next = Collections.min(waiting.entrySet(), Map.Entry.comparingByValue()).getKey();
      waiting.remove(next);
      waiting.replaceAll((other, count) -> precedes(next, other) ? count - 1 : count);
      sorted.add(next);
    }
    return sorted;
  }

  private boolean precedes(Passage one, Passage other) {
    if (one.isAbove(other)) {
      boolean headerOrFooter =
          (one.isOneLine() && one.top() <= highest)
              || (other.isOneLine() && other.bottom() >= lowest);
      return headerOrFooter || !(one.isLeftOf(other) || other.isLeftOf(one));
    }
    if (one.equals(other) || other.isAbove(one)) {
      return false;
    }
    if (!one.isLeftOf(other) && !other.isLeftOf(one)) {
      return false;
    }
    boolean rightFirst = one.readsRightToLeft() || other.readsRightToLeft();
    return rightFirst ? other.isLeftOf(one) : one.isLeftOf(other);
  }
}
