package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Caller;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Clients;
import dev.fleetbridge.bench.client.Era;
import dev.fleetbridge.bench.client.RestClient;
import dev.fleetbridge.bench.client.Sampling;
import dev.fleetbridge.bench.client.StdioClient;
import dev.fleetbridge.bench.inputs.Shop;
import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Figure;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Sample;
import dev.fleetbridge.bench.measuring.Side;
import dev.fleetbridge.bench.sweep.BrowserCases;
import dev.fleetbridge.bench.sweep.CommandCases;
import dev.fleetbridge.bench.sweep.Desk;
import dev.fleetbridge.bench.sweep.DocumentCases;
import dev.fleetbridge.bench.sweep.FileCases;
import dev.fleetbridge.bench.sweep.FleetCases;
import dev.fleetbridge.bench.sweep.GuestCases;
import dev.fleetbridge.bench.sweep.RepoCases;
import dev.fleetbridge.bench.sweep.Timings;
import dev.fleetbridge.bench.sweep.Way;
import dev.fleetbridge.bench.sweep.WorkspaceCases;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.FullFleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Every tool on a remote device, through HTTP, stdio, REST and the command line, on two sizes. */
public final class Sweep implements Group {
  private static final List<String> AREAS =
      List.of(
          "sweep-files",
          "sweep-commands",
          "sweep-documents",
          "sweep-repo",
          "sweep-workspace",
          "sweep-fleet",
          "sweep-browser");
  private static final String SAMPLES = "summarize_file";
  private static final Map<String, String> NO_MODEL =
      Map.of(SAMPLES, "it asks the caller's model through MCP sampling, and this caller has none.");

  public Sweep() {}

  @Override
  public String name() {
    return "sweep";
  }

  @Override
  public List<String> rows() {
    return Stream.concat(AREAS.stream(), Stream.of("sweep-files-route", "credentials")).toList();
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    FullFleet fleet = FullFleet.start(lab, GuestCases.environment(lab));
    try (RestClient rest = fleet.fleet().rest(fleet.token("script", "rest"))) {
      run.row("credentials", _ -> credentials(run, fleet.fleet(), rest, fleet.root()));
      if (AREAS.stream().anyMatch(run::wants)) {
        tools(run, fleet, rest);
      }
    }
    run.row("sweep-files-route", _ -> filesRoute(run, fleet));
  }

  /** One small read under each kind of credential. */
  private static void credentials(Run run, Fleet fleet, Caller rest, Path root) throws Exception {
    Texts.TextFile file = new Texts(run.seed()).file(root.resolve("read.txt"), Texts.SMALL_BYTES);
    var read = new Call("read_file", Check.contains(file.text().strip()), "path", file.path());
    Contest.Result result =
        run.contest(3000, 500, 7)
            .times(
                List.of(
                    fleet.signIn().side("an OAuth token", 1, () -> read),
                    Side.repeating("a REST signature", () -> rest.call(read).nanos())),
                List.of(fleet.connect("plain").side("a plain token", 1, () -> read)));
    for (Figure ours : result.ours()) {
      run.table()
          .add(Row.note("A small read under " + ours.side(), ours.shown()).beside(result.peer()));
    }
  }

  private static void tools(Run run, FullFleet fleet, Caller rest) throws Exception {
    String token = fleet.token("bench", "computer");
    try (var http = new Clients(fleet.connect(token), 1);
        var shop = new Shop()) {
      var timings = new Timings(ways(run, fleet, token, http, rest), run.table());
      run.row("sweep-files", _ -> timings.time(desk -> new FileCases(desk).all()));
      run.row("sweep-commands", _ -> timings.time(desk -> new CommandCases(desk).all()));
      run.row("sweep-documents", _ -> timings.time(desk -> new DocumentCases(desk).all()));
      run.row("sweep-repo", _ -> timings.time(desk -> new RepoCases(desk).all()));
      run.row("sweep-workspace", _ -> timings.time(desk -> new WorkspaceCases(desk).all()));
      run.row(
          "sweep-fleet",
          _ -> {
            timings.time(desk -> new FleetCases(desk).all());
            timings.time(desk -> new GuestCases(desk).all());
          });
      run.row(
          "sweep-browser",
          _ -> {
            fleet.startBrowser(token);
            timings.time(desk -> new BrowserCases(desk, shop).all());
          });
      if (run.rows().containsAll(AREAS)) {
        timings.require(
            Stream.concat(
                ToolCatalog.all().stream().map(ToolSpec::name), http.toolNames().stream()));
      }
      timings.report();
    }
  }

  private static List<Way> ways(Run run, FullFleet fleet, String token, Caller http, Caller rest)
      throws Exception {
    Map<String, String> asToken = Map.of("FLEETBRIDGE_TOKEN", token);
    var stdio =
        new StdioClient(
            fleet
                .lab()
                .start(fleet.fleet().command(asToken, List.of("stdio", "--toolsets", "all")))
                .process());
    Supplier<Call> reads =
        Texts.reads(new Texts(run.seed()).smallFiles(fleet.root()), Fleet.REMOTE);
    for (Caller caller : List.of(http, stdio, rest)) {
      Sample.of(() -> caller.call(reads.get()).nanos(), run.millis(6000));
    }
    Sampling overHttp = Sampling.over(fleet.fleet().connect(token, "?toolsets=all", Era.MODERN));
    // Searches, sessions and changes belong to their caller, so the key has desks of its own.
    List<Desk> desks = desks(run, fleet, http, "mcp");
    return List.of(
        new Way("HTTP", withModel(http, overHttp), desks, calls(run), Map.of()),
        new Way("stdio", withModel(stdio, Sampling.over(stdio)), desks, calls(run), Map.of()),
        new Way("REST", rest, desks(run, fleet, rest, "rest"), calls(run), NO_MODEL),
        new Way("CLI", fleet.fleet().commandLine(asToken), desks, calls(run) / 3, NO_MODEL));
  }

  /** That route is served over HTTP alone, to tokens of its own. */
  private static void filesRoute(Run run, FullFleet fleet) throws Exception {
    String token = fleet.fleet().token("files", "--route", "files");
    try (var http = new Clients(fleet.fleet().connect(token, "/files"), 1)) {
      var way = new Way("/mcp/files", http, desks(run, fleet, http, "route"), calls(run), Map.of());
      var timings = new Timings(List.of(way), run.table());
      timings.time(desk -> new FileCases(desk).ofFilesRoute());
      timings.require(http.toolNames().stream().filter(tool -> ToolCatalog.find(tool).isEmpty()));
      timings.report();
    }
  }

  private static Caller withModel(Caller plain, Sampling sampling) {
    return call -> (call.tool().equals(SAMPLES) ? sampling : plain).call(call);
  }

  private static int calls(Run run) {
    return run.quick() ? 3 : 9;
  }

  private static List<Desk> desks(Run run, FullFleet fleet, Caller helper, String name)
      throws IOException {
    return List.of(
        new Desk(fleet, helper, name + "-usual", 1, run.seed()),
        new Desk(fleet, helper, name + "-large", 10, run.seed()));
  }
}
