package dev.fleetbridge.gateway.dashboard;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.audit.AuditQuery;
import dev.fleetbridge.runtime.audit.AuditSearch;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pages of this gateway's audit log, to show or to export. */
final class AuditExplorer {
  private static final Logger LOG = LoggerFactory.getLogger(AuditExplorer.class);
  private static final Duration READ_LIMIT = Duration.ofMillis(100);
  private static final Duration PREPARE_EVERY = Duration.ofMinutes(1);
  static final int MAX_PAGE = 5000;

  private final AuditSearch search;
  private final Executor indexer = Pools.bounded("audit-index", 1, 1);
  private Instant prepareAfter = Instant.MIN;
  private CompletableFuture<?> preparing = CompletableFuture.completedFuture(null);

  public record Request(
      @Default("{}") AuditQuery query,
      @Nullable String cursor,
      @Default("50") @Range(min = 1, max = MAX_PAGE) int limit,
      @Nullable AuditExport export) {}

  /** The browser joins the parts, so an export of any size holds little here. */
  record Part(String text, int records, @Nullable String next) {}

  AuditExplorer(Home home) {
    search = new AuditSearch(home.audit(), "gateway", READ_LIMIT);
  }

  /** Indexes in the background while the owner is here, so that a search finds that done. */
  synchronized void prepare() {
    if (preparing.isDone() && Instant.now().isAfter(prepareAfter)) {
      prepareAfter = Instant.now().plus(PREPARE_EVERY);
      preparing =
          CompletableFuture.runAsync(
              () -> {
                try {
                  search.prepare();
                } catch (IOException e) {
                  LOG.warn("The audit log cannot be indexed: {}", e.toString());
                }
              },
              indexer);
    }
  }

  Object find(Request request) throws IOException {
    AuditSearch.Page page = search.find(request.query(), request.cursor(), request.limit());
    AuditExport format = request.export();
    return format == null
        ? page
        : new Part(
            page.records().stream()
                .map(format::line)
                .collect(joining("", request.cursor() == null ? format.heading() : "", "")),
            page.records().size(),
            page.next());
  }
}
