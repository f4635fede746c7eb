package dev.fleetbridge.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.cluster.Appends.Told;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestCluster;
import dev.fleetbridge.cli.fixtures.TestCluster.Member;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** A steady stream of appends, and some reads, through every gateway to every device. */
final class Load implements AutoCloseable {
  private static final Duration PACE = Duration.ofMillis(100);
  private static final int MAX_OPEN_PER_PATH = 50;
  private static final int READ_EVERY = 4;
  private static final String FILE = "appends.txt";
  private static final Pattern NOTHING_RAN =
      Pattern.compile("(NOT_RUN|DEVICE_OFFLINE|BUSY|STORE_UNAVAILABLE):");
  private static final Pattern MAY_HAVE_RUN = Pattern.compile("(OUTCOME_UNKNOWN|STILL_RUNNING):");

  /** Whether calls go only to gateways whose /healthz has just answered. */
  enum Clients {
    BEHIND_A_BALANCER,
    BLIND
  }

  private record Way(Member gateway, String device) {}

  private final TestCluster cluster;
  private final String token;
  private final List<String> devices;
  private final Clients clients;
  private final Appends appends = new Appends();
  private final AtomicLong ids = new AtomicLong();
  private final Map<Way, Long> latestSuccessBegan = new ConcurrentHashMap<>();
  private final Queue<String> failures = new ConcurrentLinkedQueue<>();
  private final Queue<String> unexplained = new ConcurrentLinkedQueue<>();
  private final ExecutorService calls = Executors.newVirtualThreadPerTaskExecutor();
  private final ScheduledExecutorService pace = Executors.newSingleThreadScheduledExecutor();

  Load(TestCluster cluster, String token, List<String> devices, Clients clients) {
    this.cluster = cluster;
    this.token = token;
    this.devices = devices;
    this.clients = clients;
    for (Way way : waysThrough(cluster.gateways())) {
      var slots = new Semaphore(MAX_OPEN_PER_PATH);
      Runnable next =
          () -> {
            if (slots.tryAcquire()) {
              calls.execute(
                  () -> {
                    call(way);
                    slots.release();
                  });
            }
          };
      var _ = pace.scheduleWithFixedDelay(next, 0, PACE.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  /** The status of /healthz, or 0 if nothing answers. */
  static int health(Member gateway) {
    var request =
        HttpRequest.newBuilder(URI.create(gateway.url() + "/healthz"))
            .timeout(Machine.PATIENCE)
            .build();
    return RawMcp.send(request).thenApply(HttpResponse::statusCode).exceptionally(_ -> 0).join();
  }

  /** Waits for a call begun from now on to succeed through each gateway on each device. */
  Duration awaitEveryPath(List<Member> gateways) {
    long since = System.nanoTime();
    Machine.eventually()
        .untilAsserted(
            () ->
                assertThat(waysThrough(gateways))
                    .filteredOn(way -> latestSuccessBegan.getOrDefault(way, since) - since <= 0)
                    .extracting(way -> way.gateway().name + " to " + way.device())
                    .isEmpty());
    return Duration.ofNanos(System.nanoTime() - since);
  }

  private List<Way> waysThrough(List<Member> gateways) {
    return gateways.stream()
        .flatMap(gateway -> devices.stream().map(device -> new Way(gateway, device)))
        .toList();
  }

  private void call(Way way) {
    if (clients == Clients.BEHIND_A_BALANCER && health(way.gateway()) != 200) {
      return;
    }
    long number = ids.incrementAndGet();
    String id = way.device() + " " + number;
    long began = System.nanoTime();
    if (number % READ_EVERY == 0) {
      send(way, RawMcp.toolCall(1, "read_file", "device", way.device(), "path", "notes.txt"));
      return;
    }
    Told told =
        send(
            way,
            RawMcp.toolCall(
                1,
                "write_file",
                "device",
                way.device(),
                "path",
                FILE,
                "content",
                id + "\n",
                "mode",
                "append"));
    appends.note(id, told);
    if (told == Told.DONE) {
      latestSuccessBegan.merge(way, began, Math::max);
    }
  }

  private Told send(Way way, ObjectNode call) {
    String body;
    try {
      body = way.gateway().client(token).post(call.toString()).body();
    } catch (CompletionException e) {
      failures.add(way.gateway().name + ": " + e.getCause());
      return e.getCause() instanceof ConnectException ? Told.NOT_RUN : Told.UNKNOWN;
    }
    if (body.contains("Appended to ")
        || body.contains("Created ")
        || body.contains("notes of " + way.device())) {
      return Told.DONE;
    }
    failures.add(way.gateway().name + ": " + body);
    if (NOTHING_RAN.matcher(body).find()) {
      return Told.NOT_RUN;
    }
    if (!MAY_HAVE_RUN.matcher(body).find()) {
      unexplained.add(body);
    }
    return Told.UNKNOWN;
  }

  List<String> failures() {
    return List.copyOf(failures);
  }

  /** Checks every promise against the devices' files, and returns a summary. Close it first. */
  String check() {
    List<String> lines =
        devices.stream()
            .flatMap(device -> Machine.read(cluster.machine(device).root().resolve(FILE)).lines())
            .toList();
    assertThat(appends.violations(lines)).isEmpty();
    assertThat(unexplained).isEmpty();
    return "%d appends done, %d not run, %d unknown (of which %d ran)"
        .formatted(
            appends.count(Told.DONE),
            appends.count(Told.NOT_RUN),
            appends.count(Told.UNKNOWN),
            lines.size() - appends.count(Told.DONE));
  }

  /** Stops calling, and waits for the answers that are owed. */
  @Override
  public void close() {
    pace.close();
    calls.close();
  }
}
