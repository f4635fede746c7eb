package dev.fleetbridge.gateway.memory.embedded;

import dev.fleetbridge.gateway.memory.MemoryProvider;
import dev.fleetbridge.gateway.memory.Observation;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.memory.MemoryExport;
import dev.fleetbridge.protocol.tools.memory.MemoryForget;
import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rows are the truth. A gateway builds a project's index on its first search, and before each
 * later one adds what any gateway has written since.
 */
public final class EmbeddedMemory implements MemoryProvider {
  private static final Duration OBSERVATIONS_LAST = Duration.ofDays(30);

  /** Capture must leave room for what is remembered on purpose. */
  private static final int CAPTURE_PERCENT = 50;

  private static final int ID_BYTES = 8;
  private static final int MAX_INDEXES = 64;

  /** One project's index, and how far it has followed the rows. It is its own lock. */
  private static final class Followed {
    WordIndex index = new WordIndex();
    long place;
    long forgettings;
    volatile long bytes;
  }

  private final Store store;
  private final InstantSource clock;
  private final LinkedHashMap<String, Followed> indexes = new LinkedHashMap<>();

  public EmbeddedMemory(Store store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
  }

  @Override
  public String health(String project) {
    MemoryRows.Totals totals = rows(project).totals();
    return Wording.count(totals.items(), "item") + " in " + totals.bytes() + " bytes";
  }

  @Override
  public MemoryItem remember(String project, MemoryItem item) {
    MemoryItem stored = withNewId(item);
    rows(project).add(List.of(stored), 100);
    return stored;
  }

  @Override
  public int addAll(String project, List<MemoryItem> items) {
    int added = 0;
    for (int from = 0; from < items.size(); from += MemoryRows.STEP) {
      try {
        added +=
            rows(project)
                .add(items.subList(from, Math.min(items.size(), from + MemoryRows.STEP)), 100);
      } catch (Refusal stopped) {
        throw MemoryProvider.stoppedAfter(added, stopped.problem());
      }
    }
    return added;
  }

  @Override
  public void observe(String project, List<Observation> seen, Consumer<Observation> kept) {
    rows(project)
        .add(
            seen.stream()
                .map(
                    one ->
                        withNewId(
                            new MemoryItem(
                                "",
                                MemoryItem.Kind.OBSERVATION,
                                one.text(),
                                List.of(),
                                one.files(),
                                one.sessionId(),
                                one.at(),
                                one.at().plus(OBSERVATIONS_LAST),
                                null)))
                .toList(),
            CAPTURE_PERCENT);
    seen.forEach(kept);
  }

  @Override
  public List<MemoryItem> search(String project, String query, int limit) {
    MemoryRows rows = rows(project);
    Followed followed = indexOf(project);
    List<WordIndex.Hit> hits;
    synchronized (followed) {
      catchUp(followed, rows);
      hits = followed.index.search(query, limit, clock.millis());
    }
    Map<Long, MemoryItem> items =
        rows.at(hits.stream().map(WordIndex.Hit::place).toList()).stream()
            .collect(Collectors.toMap(MemoryRows.Row::place, MemoryRows.Row::item));
    return hits.stream()
        .flatMap(
            hit -> Stream.ofNullable(items.get(hit.place())).map(item -> item.scored(hit.score())))
        .toList();
  }

  @Override
  public List<MemoryItem> newest(String project, int limit) {
    return rows(project).newest(limit).stream().map(MemoryRows.Row::item).toList();
  }

  @Override
  public Page after(String project, long cursor, int limit) {
    var rows = new ArrayList<MemoryRows.Row>();
    for (long chars = 0; rows.size() < limit && chars <= MemoryExport.MAX_CHARS; ) {
      List<MemoryRows.Row> step =
          rows(project)
              .after(
                  rows.isEmpty() ? cursor : rows.getLast().place(),
                  Math.min(MemoryRows.STEP, limit - rows.size()));
      if (step.isEmpty()) {
        break;
      }
      rows.addAll(step);
      chars += step.stream().mapToLong(row -> row.json().length()).sum();
    }
    return new Page(
        rows.stream().map(MemoryRows.Row::item).toList(),
        rows.stream().map(MemoryRows.Row::place).toList());
  }

  @Override
  public int forget(String project, MemoryForget which) {
    return rows(project).forget(which);
  }

  @Override
  public void sweep() {
    MemoryRows.sweep(store, clock);
  }

  /** An index starts over after a restore, or once most of its items are gone. */
  private static void catchUp(Followed followed, MemoryRows rows) {
    MemoryRows.Totals totals = rows.totals();
    if (totals.lastPlace() < followed.place || followed.index.size() > 2 * totals.items()) {
      followed.index = new WordIndex();
      followed.place = 0;
    } else if (totals.forgettings() != followed.forgettings) {
      followed.index.keepOnly(rows.places());
    }
    followed.forgettings = totals.forgettings();
    followed.bytes = totals.bytes();
    while (followed.place < totals.lastPlace()) {
      List<MemoryRows.Row> step = rows.after(followed.place, MemoryRows.STEP);
      step.forEach(row -> followed.index.add(row.place(), row.item()));
      followed.place = step.isEmpty() ? totals.lastPlace() : step.getLast().place();
    }
  }

  /**
   * Those searched longest ago make way, so the others together cover no more than one full
   * project.
   */
  private synchronized Followed indexOf(String project) {
    Followed followed = Objects.requireNonNullElseGet(indexes.remove(project), Followed::new);
    while (indexes.size() >= MAX_INDEXES
        || indexes.values().stream().mapToLong(other -> other.bytes).sum() > MemoryRows.MAX_BYTES) {
      indexes.pollFirstEntry();
    }
    indexes.put(project, followed);
    return followed;
  }

  private MemoryItem withNewId(MemoryItem item) {
    return item.stored(MemoryItem.idOf(Secrets.hex(ID_BYTES)), clock.instant());
  }

  private MemoryRows rows(String project) {
    return new MemoryRows(store, project, clock);
  }
}
