package dev.fleetbridge.gateway.memory.agentmemory;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.gateway.memory.MemoryConfig;
import dev.fleetbridge.gateway.memory.MemoryProvider;
import dev.fleetbridge.gateway.memory.Observation;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.protocol.tools.memory.MemoryForget;
import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps memories in an agentmemory server. Its export and forget know no projects, so this does.
 */
public final class AgentMemory implements MemoryProvider {
  /** It takes one item a request, and a call has to answer in time. */
  private static final Duration BATCH_LIMIT = Duration.ofSeconds(30);

  private final AgentMemoryApi api;
  private final InstantSource clock;

  public AgentMemory(MemoryConfig config, @Nullable String secret, InstantSource clock) {
    this.api = new AgentMemoryApi(config, secret);
    this.clock = clock;
  }

  @Override
  public String health(String project) {
    JsonNode health = api.get("health");
    return Names.quote(
        Visible.escape(
            health.path("status").asText() + ", version " + health.path("version").asText()));
  }

  @Override
  public MemoryItem remember(String project, MemoryItem item) {
    JsonNode answer =
        api.post(
            "remember", AgentMemoryItems.toRemember(item, clock.instant()).put("project", project));
    return AgentMemoryItems.read(answer.path("memory"))
        .orElseThrow(() -> api.failure("did not say what it stored"));
  }

  @Override
  public int addAll(String project, List<MemoryItem> items) {
    Set<String> held =
        all(project).stream()
            .map(MemoryItem::content)
            .collect(Collectors.toCollection(HashSet::new));
    Instant end = clock.instant().plus(BATCH_LIMIT);
    int added = 0;
    for (MemoryItem item : items) {
      try {
        if (held.add(item.content())) {
          requireTime(end);
          remember(project, item);
          added++;
        }
      } catch (Refusal stopped) {
        throw MemoryProvider.stoppedAfter(added, stopped.problem());
      }
    }
    return added;
  }

  @Override
  public void observe(String project, List<Observation> seen, Consumer<Observation> kept) {
    for (Observation one : seen) {
      api.post("observe", AgentMemoryItems.toObserve(one).put("project", project));
      kept.accept(one);
    }
  }

  @Override
  public List<MemoryItem> search(String project, String query, int limit) {
    JsonNode results =
        api.post(
                "search",
                Json.object()
                    .put("query", query)
                    .put("project", project)
                    .put("limit", limit)
                    .put("format", "full"))
            .path("results");
    if (!results.isArray()) {
      throw api.failure("answered a search with no results list");
    }
    return results
        .valueStream()
        .flatMap(
            result ->
                AgentMemoryItems.read(result.path("observation"))
                    .map(item -> item.scored(result.path("score").asDouble()))
                    .stream())
        .limit(limit)
        .toList();
  }

  @Override
  public List<MemoryItem> newest(String project, int limit) {
    return all(project).reversed().stream()
        .filter(item -> item.kind() != MemoryItem.Kind.OBSERVATION)
        .limit(limit)
        .toList();
  }

  @Override
  public Page after(String project, long cursor, int limit) {
    List<MemoryItem> items = all(project).stream().skip(cursor).limit(limit).toList();
    return new Page(
        items, LongStream.rangeClosed(cursor + 1, cursor + items.size()).boxed().toList());
  }

  @Override
  public int forget(String project, MemoryForget which) {
    Instant end = clock.instant().plus(BATCH_LIMIT);
    int forgotten = 0;
    for (MemoryItem item : all(project)) {
      if (which.ids().isEmpty()
          ? Objects.equals(which.sessionId(), item.sessionId())
          : which.ids().contains(item.id())) {
        requireTime(end);
        api.post(
            "forget",
            AgentMemoryItems.isMemory(item.id())
                ? Json.object().put("memoryId", item.id())
                : Json.object()
                    .put("sessionId", item.sessionId())
                    .set("observationIds", Json.tree(List.of(item.id()))));
        forgotten++;
      }
    }
    return forgotten;
  }

  /** The project's current memories and observations, oldest first. */
  private List<MemoryItem> all(String project) {
    JsonNode export = api.get("export");
    if (!export.path("memories").isArray()) {
      throw api.failure("answered an export with no memories list");
    }
    Predicate<JsonNode> ours = row -> row.path("project").asText().equals(project);
    return Stream.concat(
            export
                .path("memories")
                .valueStream()
                .filter(ours)
                .filter(memory -> memory.path("isLatest").asBoolean(true)),
            export
                .path("sessions")
                .valueStream()
                .filter(ours)
                .flatMap(
                    session ->
                        export
                            .path("observations")
                            .path(session.path("id").asText())
                            .valueStream()))
        .flatMap(row -> AgentMemoryItems.read(row).stream())
        .filter(item -> !item.hasExpired(clock.instant()))
        .sorted(
            Comparator.comparing(
                    (MemoryItem item) -> requireNonNullElse(item.createdAt(), Instant.EPOCH))
                .thenComparing(MemoryItem::id))
        .toList();
  }

  private void requireTime(Instant end) {
    if (clock.instant().isAfter(end)) {
      throw new Refusal(
          ErrorCode.TIMED_OUT,
          "agentmemory took too long for all the items, and has dealt with only some.",
          "Repeat the call for the rest.");
    }
  }
}
