package dev.fleetbridge.gateway.http;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.stream.Materializer;
import org.jspecify.annotations.Nullable;

/**
 * Everything on the MCP port besides MCP. A request reaches a site once its Host has passed the
 * site guard. Origin, credentials and CORS are each site's own business.
 */
public final class Sites {
  private static final int MAX_OPEN_REQUESTS = 512;

  private final Materializer materializer;
  private final Map<String, Mount> mounts = new ConcurrentHashMap<>();

  public Sites(ActorSystem<?> system) {
    materializer = Materializer.matFromSystem(system);
  }

  /**
   * Serves each path and all beneath it, except that "/" stands only for itself. The longest path
   * wins. The site is made when it is first asked for.
   */
  public void mount(List<String> paths, int maxBodyBytes, Supplier<Site> site) {
    var mount = new Mount(maxBodyBytes, site);
    paths.forEach(path -> mounts.put(path, mount));
  }

  @Nullable Mount at(String path) {
    return mounts.keySet().stream()
        .filter(top -> path.equals(top) || (!top.equals("/") && path.startsWith(top + "/")))
        .max(Comparator.comparingInt(String::length))
        .map(mounts::get)
        .orElse(null);
  }

  /** Each has limits of its own, so that a flood of one holds up neither the others nor MCP. */
  final class Mount {
    private final Semaphore places = new Semaphore(MAX_OPEN_REQUESTS);
    private final int maxBodyBytes;
    private final Bodies bodies;
    private final Supplier<Site> maker;
    private @Nullable Site site;

    private Mount(int maxBodyBytes, Supplier<Site> maker) {
      this.maxBodyBytes = maxBodyBytes;
      this.maker = maker;
      bodies = new Bodies(materializer, maxBodyBytes, this::tooLarge);
    }

    CompletionStage<HttpResponse> serve(
        HttpRequest request, String peer, Consumer<String> speaksFor) {
      try {
        return bodies
            .read(
                request.entity(),
                (body, release) -> start(new WebRequest(request, body, peer, speaksFor), release))
            .exceptionally(WebResponses::of);
      } catch (Refusal unread) {
        return CompletableFuture.completedFuture(WebResponses.of(unread));
      }
    }

    private CompletionStage<HttpResponse> start(WebRequest request, Runnable release) {
      if (request.body().length > maxBodyBytes) {
        throw tooLarge();
      }
      if (!places.tryAcquire()) {
        throw new Refusal(
            ErrorCode.BUSY,
            "Too many requests are open, so nothing ran.",
            "Try again in a moment.");
      }
      return CompletableFuture.supplyAsync(() -> answer(request), Thread::startVirtualThread)
          .whenComplete(
              (_, _) -> {
                places.release();
                release.run();
              });
    }

    private HttpResponse answer(WebRequest request) {
      try {
        return site().serve(request);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private synchronized Site site() {
      if (site == null) {
        site = maker.get();
      }
      return site;
    }

    private Refusal tooLarge() {
      return new Refusal(
          ErrorCode.TOO_LARGE,
          "A request to this path may carry " + maxBodyBytes + " bytes.",
          "Send less.");
    }
  }
}
