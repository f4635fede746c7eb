package dev.fleetbridge.gateway.memory.embedded;

import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Ranks one project's items against a query by BM25. It holds terms and places, and no text. */
final class WordIndex {
  private static final float SATURATION = 1.2f;
  private static final float LENGTH_WEIGHT = 0.75f;

  /** What was written down on purpose outranks what capture saw. */
  private static final float OBSERVATION_WEIGHT = 0.5f;

  private static final int MAX_TERMS = 1 << 20;
  private static final int COUNT_BITS = 8;
  private static final int MAX_COUNT = (1 << COUNT_BITS) - 1;

  record Hit(long place, float score) {}

  private record Entry(long place, long expiresAt, float weight) {}

  /** For each item that holds a term: its number, and below that how often. */
  private static final class Postings {
    int[] packed = new int[1];
    int size;

    void count(int item) {
      if (size > 0 && packed[size - 1] >>> COUNT_BITS == item) {
        packed[size - 1] += (packed[size - 1] & MAX_COUNT) < MAX_COUNT ? 1 : 0;
        return;
      }
      packed = size < packed.length ? packed : Arrays.copyOf(packed, size + size / 2 + 1);
      packed[size++] = item << COUNT_BITS | 1;
    }
  }

  private final Map<String, Postings> byTerm = new HashMap<>();
  private final List<Entry> entries = new ArrayList<>();
  private int[] lengths = new int[1];
  private float[] scores = new float[0];
  private long totalLength;

  int size() {
    return entries.size();
  }

  /** Places must rise. */
  void add(long place, MemoryItem item) {
    int number = entries.size();
    entries.add(
        new Entry(
            place,
            MemoryRows.expiryOf(item),
            item.kind() == MemoryItem.Kind.OBSERVATION ? OBSERVATION_WEIGHT : 1));
    lengths = number < lengths.length ? lengths : Arrays.copyOf(lengths, 2 * number);
    Consumer<String> count =
        term -> {
          byTerm.computeIfAbsent(keyOf(term), _ -> new Postings()).count(number);
          lengths[number]++;
          totalLength++;
        };
    Terms.of(item.content(), count);
    item.concepts().forEach(concept -> Terms.of(concept, count));
    item.files().forEach(file -> Terms.of(file, count));
  }

  /** Hides every item whose place is not among these, which are sorted. */
  void keepOnly(long[] places) {
    entries.replaceAll(
        entry ->
            Arrays.binarySearch(places, entry.place()) >= 0
                ? entry
                : new Entry(entry.place(), Long.MIN_VALUE, 0));
  }

  /** The best first, and of equals the newest. */
  List<Hit> search(String query, int limit, long nowMillis) {
    if (scores.length < size()) {
      scores = new float[lengths.length];
    }
    var terms = new LinkedHashSet<String>();
    Terms.of(query, terms::add);
    terms.stream().map(this::keyOf).map(byTerm::get).filter(Objects::nonNull).forEach(this::score);
    var best =
        new PriorityQueue<>(Comparator.comparingDouble(Hit::score).thenComparingLong(Hit::place));
    float floor = 0;
    for (int number = size() - 1; number >= 0; number--) {
      if (scores[number] > floor) {
        Entry entry = entries.get(number);
        float score = scores[number] * entry.weight();
        if (score > floor && entry.expiresAt() > nowMillis) {
          best.add(new Hit(entry.place(), score));
          if (best.size() > limit) {
            best.remove();
          }
          floor = best.size() == limit ? best.element().score() : 0;
        }
      }
    }
    Arrays.fill(scores, 0);
    return Stream.generate(best::remove).limit(best.size()).toList().reversed();
  }

  /**
   * Past the limit, new terms share as many keys again, so memory is bounded and no match is lost.
   */
  private String keyOf(String term) {
    return byTerm.size() < MAX_TERMS || byTerm.containsKey(term)
        ? term
        : "#" + Math.floorMod(term.hashCode(), MAX_TERMS);
  }

  private void score(Postings postings) {
    float rarity = (float) Math.log1p((size() - postings.size + 0.5) / (postings.size + 0.5));
    float perTerm = SATURATION * LENGTH_WEIGHT * size() / totalLength;
    for (int i = 0; i < postings.size; i++) {
      int number = postings.packed[i] >>> COUNT_BITS;
      int count = postings.packed[i] & MAX_COUNT;
      scores[number] +=
          rarity
              * count
              * (SATURATION + 1)
              / (count + SATURATION * (1 - LENGTH_WEIGHT) + perTerm * lengths[number]);
    }
  }
}
