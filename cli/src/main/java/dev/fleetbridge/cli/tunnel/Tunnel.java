package dev.fleetbridge.cli.tunnel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.runtime.Failures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Polls for commands and carries each on a thread of its own, under its deadline. */
final class Tunnel {
  static final String TERMINATION = "session_termination";

  private static final Logger LOG = LoggerFactory.getLogger(Tunnel.class);
  private static final int MAX_OPEN = 128;

  private final TunnelService service;
  private final Relay relay;
  private final Semaphore places = new Semaphore(MAX_OPEN);
  private final CompletableFuture<Problem> ended = new CompletableFuture<>();

  Tunnel(TunnelService service, Relay relay) {
    this.service = service;
    this.relay = relay;
  }

  /** Returns only when the owner must act, and then says why. */
  Problem run() throws InterruptedException, ExecutionException {
    Thread poller = Thread.startVirtualThread(this::pollForEver);
    try {
      return ended.get();
    } finally {
      poller.interrupt();
    }
  }

  private void pollForEver() {
    try {
      while (!ended.isDone()) {
        for (Errand errand :
            service.poll(Math.clamp(places.availablePermits(), 1, TunnelService.BATCH))) {
          start(errand);
        }
      }
    } catch (InterruptedException | RuntimeException failure) {
      if (!ended.isDone() && !(failure instanceof InterruptedException)) {
        ended.complete(Failures.problemOf(failure));
      }
    }
  }

  private void start(Errand errand) throws InterruptedException {
    if (!errand.type().equals("jsonrpc") && !errand.type().equals(TERMINATION)) {
      LOG.warn(
          "Skipped the command {} of the unknown type {}.",
          shown(errand.requestId()),
          shown(errand.type()));
      return;
    }
    places.acquire();
    if (errand.nanosLeft() <= 0) {
      places.release();
      return;
    }
    Thread.startVirtualThread(() -> serveInTime(errand));
  }

  private void serveInTime(Errand errand) {
    Thread worker = Thread.currentThread();
    var done = new CompletableFuture<Void>().orTimeout(errand.nanosLeft(), TimeUnit.NANOSECONDS);
    var _ =
        done.exceptionally(
            _ -> {
              worker.interrupt();
              return null;
            });
    try {
      serve(errand);
    } catch (InterruptedException late) {
      relay.cancel(errand);

    } finally {
      done.complete(null);
      places.release();
    }
  }

  private void serve(Errand errand) throws InterruptedException {
    var delivering = new AtomicBoolean(true);
    ObjectNode response =
        relay.carry(
            errand,
            notification ->
                delivering.set(delivering.get() && service.notifyOf(errand, notification)));
    service.finish(errand, response);
    if (response.path("resp_code").asInt() == 401) {
      ended.complete(TunnelCommand.tokenRefused());
    }
  }

  private static String shown(String foreign) {
    return Visible.escape(Names.quote(foreign));
  }
}
