package dev.fleetbridge.gateway.memory;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.gateway.calls.Access;
import dev.fleetbridge.gateway.calls.Action;
import dev.fleetbridge.gateway.calls.Dispatch;
import dev.fleetbridge.gateway.memory.agentmemory.AgentMemory;
import dev.fleetbridge.gateway.memory.embedded.EmbeddedMemory;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.memory.MemoryCommit;
import dev.fleetbridge.protocol.tools.memory.MemoryContext;
import dev.fleetbridge.protocol.tools.memory.MemoryExport;
import dev.fleetbridge.protocol.tools.memory.MemoryForget;
import dev.fleetbridge.protocol.tools.memory.MemoryImport;
import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import dev.fleetbridge.protocol.tools.memory.MemoryRemember;
import dev.fleetbridge.protocol.tools.memory.MemorySearch;
import dev.fleetbridge.protocol.tools.memory.MemoryStatus;
import dev.fleetbridge.protocol.tools.memory.MemoryTool;
import dev.fleetbridge.protocol.tools.memory.Recall;
import dev.fleetbridge.protocol.tools.repo.Tokens;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.config.StoredSecrets;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Serves the memory toolset from whichever provider is configured. */
public final class Memory implements AutoCloseable {
  private static final int THREADS = 4;
  private static final int QUEUE = 1024;
  private static final int COMPACT_CHARS = 160;

  private final Executor pool = Pools.bounded("memory", THREADS, QUEUE);
  private final MemoryConfig config;
  private final MemoryProvider provider;
  private final Projects projects;
  private final Capture capture;
  private final InstantSource clock;

  public Memory(
      MemoryConfig config,
      Store store,
      StoredSecrets secrets,
      Dispatch dispatch,
      InstantSource clock)
      throws IOException {
    this.config = config;
    this.clock = clock;
    provider =
        switch (config.provider()) {
          case EMBEDDED -> new EmbeddedMemory(store, clock);
          case AGENTMEMORY ->
              new AgentMemory(config, secrets.variableOrStored(config.secretEnv()), clock);
        };
    projects = new Projects(dispatch);
    capture = new Capture(provider);
  }

  public CompletableFuture<ToolResult> answer(MemoryTool call, Access access, boolean structured) {
    return projects
        .of(access, call.path(), ToolCatalog.of(call.getClass()).effect().changes())
        .thenApplyAsync(
            project ->
                switch (call) {
                  case MemoryStatus _ -> status(project);
                  case MemorySearch search ->
                      fitted(
                          project,
                          provider.search(project, search.query(), search.limit()),
                          search.tokenBudget(),
                          search.format());
                  case MemoryContext(String query, _, int limit, int budget) ->
                      fitted(
                          project,
                          query == null
                              ? provider.newest(project, limit)
                              : provider.search(project, query, limit),
                          budget,
                          MemorySearch.Format.NARRATIVE);
                  case MemoryRemember item -> remember(project, item, access.caller().sessionId());
                  case MemoryForget which ->
                      new MemoryForget.Result(project, provider.forget(project, which));
                  case MemoryExport page ->
                      new Portable(provider, project).export(page, structured);
                  case MemoryImport items ->
                      new Portable(provider, project).take(items, clock.instant());
                  case MemoryCommit _ ->
                      throw new IllegalStateException("A hand-over comes as memory_remember.");
                },
            pool);
  }

  /** Hears of a finished call in a workspace. It does not block. */
  public void saw(Access access, Action action, JsonNode audited, Reply reply) {
    // A caller that may not write to memory must not do so by the way.
    if (access.everyToolset().mayUse(ToolCatalog.of(MemoryRemember.class))) {
      Observation.of(config.capture(), access.caller(), action, audited, reply, clock.instant())
          .ifPresent(seen -> capture.offer(seen, () -> projects.of(access, ".", false)));
    }
  }

  /** It blocks. */
  public void sweep() {
    provider.sweep();
  }

  private MemoryStatus.Result status(String project) {
    String name = Names.of(config.provider());
    MemoryStatus.Capture counts = capture.counts(config.capture());
    try {
      return new MemoryStatus.Result(name, project, true, provider.health(project), counts);
    } catch (Refusal down) {
      return new MemoryStatus.Result(
          name, project, false, down.problem().message() + " " + down.problem().remedy(), counts);
    }
  }

  private MemoryRemember.Result remember(String project, MemoryRemember call, String session) {
    Instant now = clock.instant();
    Integer days = call.ttlDays();
    var item =
        new MemoryItem(
            "",
            call.kind(),
            call.content(),
            call.concepts(),
            call.files(),
            session,
            now,
            days == null ? null : now.plus(Duration.ofDays(days)),
            null);
    return new MemoryRemember.Result(project, provider.remember(project, item));
  }

  /** The best match is cut if it alone is too long. Later ones come whole or not at all. */
  private static Recall fitted(
      String project, List<MemoryItem> found, int budget, MemorySearch.Format format) {
    var kept = new ArrayList<MemoryItem>();
    int room = Tokens.room(budget, project);
    for (MemoryItem whole : found) {
      MemoryItem item = format == MemorySearch.Format.COMPACT ? whole.cutTo(COMPACT_CHARS) : whole;
      int chars = item.render(format != MemorySearch.Format.NARRATIVE).length() + 1;
      if (chars > room) {
        if (kept.isEmpty()) {
          kept.add(
              item.cutTo(Math.max(COMPACT_CHARS / 2, item.content().length() - (chars - room))));
        }
        break;
      }
      room -= chars;
      kept.add(item);
    }
    return new Recall(project, kept, found.size() - kept.size(), format);
  }

  @Override
  public void close() {
    capture.close();
  }
}
