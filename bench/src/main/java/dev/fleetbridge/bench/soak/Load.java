package dev.fleetbridge.bench.soak;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Caller;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Clients;
import dev.fleetbridge.bench.client.RestClient;
import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.sweep.CommandCases;
import dev.fleetbridge.bench.sweep.Desk;
import dev.fleetbridge.bench.sweep.DocumentCases;
import dev.fleetbridge.bench.sweep.FileCases;
import dev.fleetbridge.bench.sweep.FleetCases;
import dev.fleetbridge.bench.sweep.RepoCases;
import dev.fleetbridge.bench.sweep.WorkspaceCases;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.FullFleet;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Rounds of checked calls of every kind, paced to keep the machine mostly free. */
public final class Load implements AutoCloseable {
  /** Each piece of work is followed by a rest of this many times its length. */
  private static final int REST_FACTOR = 3;

  /** Longer work was mostly waiting, as on a busy machine. */
  private static final Duration MAX_REST = Duration.ofMillis(250);

  /** These start a JVM to approve them, or store more at each call by design. */
  private static final Set<String> LEFT_OUT =
      Set.of(
          "kill_process", "memory_forget", "memory_import", "request_approval", "workspace_select");

  private static final int SMALL_CALLS = 20;

  private final Clients http;
  private final RestClient rest;
  private final List<Callable<?>> round = new ArrayList<>();
  private long calls;

  public Load(FullFleet fleet, long seed) throws Exception {
    String token = fleet.token("soak", "computer");
    rest = fleet.fleet().rest(fleet.token("script", "rest"));
    http = new Clients(fleet.connect(token), 1);
    Caller counted = counted(http);
    var desk = new Desk(fleet, counted, "soak", 1, seed);
    Stream.of(
            new FileCases(desk).all(),
            new CommandCases(desk).all(),
            new DocumentCases(desk).all(),
            new RepoCases(desk).all(),
            new WorkspaceCases(desk).all(),
            new FleetCases(desk).all())
        .flatMap(List::stream)
        .filter(each -> !LEFT_OUT.contains(each.tool()))
        .forEach(each -> round.add(() -> counted.call(each.next().call())));
    Supplier<Call> reads = Texts.reads(new Texts(seed).smallFiles(fleet.root()), Fleet.REMOTE);
    Caller newcomer = counted(call -> fleet.connect(token).call(call));
    Caller stranger = counted(call -> fleet.connect(token + "x").call(call));
    Call outside = new Call("read_file", Check.contains(""), "path", fleet.lab().folder("outside"));
    for (int i = 0; i < SMALL_CALLS; i++) {
      Stream.of(counted, counted(rest), newcomer)
          .forEach(caller -> round.add(() -> caller.call(reads.get())));
      round.add(() -> counted.refusal(outside, "PATH_DENIED"));
      round.add(() -> counted.refusal(outside.with("offset", "first"), "INVALID_ARGUMENT"));
    }
    round.add(() -> stranger.refusal(reads.get(), "401"));
  }

  private Caller counted(Caller caller) {
    return call -> {
      calls++;
      return caller.call(call);
    };
  }

  public long calls() {
    return calls;
  }

  /** Runs whole rounds, so that each sample finds the nodes at the same point of their work. */
  public void runUntil(Instant end) throws Exception {
    do {
      for (Callable<?> work : round) {
        long start = System.nanoTime();
        work.call();
        Thread.sleep(
            Duration.ofNanos(
                Math.min(REST_FACTOR * (System.nanoTime() - start), MAX_REST.toNanos())));
      }
    } while (Instant.now().isBefore(end));
  }

  @Override
  public void close() throws IOException {
    http.close();
    rest.close();
  }
}
