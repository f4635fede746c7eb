package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Caller;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Clients;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.client.RestClient;
import dev.fleetbridge.bench.client.StdioClient;
import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Figure;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Sample;
import dev.fleetbridge.bench.measuring.Side;
import dev.fleetbridge.bench.measuring.Unit;
import dev.fleetbridge.bench.sweep.Case;
import dev.fleetbridge.bench.sweep.CommandCases;
import dev.fleetbridge.bench.sweep.Desk;
import dev.fleetbridge.bench.sweep.FileCases;
import dev.fleetbridge.bench.sweep.FleetCases;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.FullFleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Each tool on a remote device through HTTP, stdio, REST and the command line. It has no targets.
 */
public final class Sweep implements Group {
  public Sweep() {}

  @Override
  public String name() {
    return "sweep";
  }

  @Override
  public List<String> rows() {
    return List.of("tools", "credentials");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    FullFleet fleet = FullFleet.start(lab, Map.of());
    try (RestClient rest = fleet.fleet().rest(fleet.token("script", "rest"))) {
      run.row("credentials", table -> credentials(run, fleet.fleet(), rest, fleet.root()));
      run.row("tools", table -> tools(run, fleet, rest));
    }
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

  private static void tools(Run run, FullFleet full, Caller rest) throws Exception {
    Fleet fleet = full.fleet();
    Lab lab = full.lab();
    String token = full.token("bench", "computer");
    Map<String, String> asToken = Map.of("FLEETBRIDGE_TOKEN", token);
    Endpoint gateway = fleet.connect(token, "?toolsets=all");
    Program relay = lab.start(fleet.command(asToken, List.of("stdio", "--toolsets", "all")));

    try (var http = new Clients(gateway, 1)) {
      // Searches, sessions and changes belong to their caller, so the key has cases of its own.
      List<Case> cases = cases(run, full, http, "mcp");
      List<Case> restCases = cases(run, full, rest, "rest");
      List<Way> ways =
          List.of(
              new Way(http, cases),
              new Way(new StdioClient(relay.process()), cases),
              new Way(rest, restCases),
              new Way(fleet.commandLine(asToken), cases));
      for (Way way : ways.subList(0, 3)) {
        way.medianMillis(0, run.millis(3000));
      }
      IntStream.range(0, cases.size()).forEach(index -> time(run, index, ways));

      var untimed = new ArrayList<>(http.toolNames());
      cases.forEach(each -> untimed.remove(each.tool()));
      System.err.println("  Not in the sweep: " + String.join(", ", untimed));
    }
  }

  private static List<Case> cases(Run run, FullFleet fleet, Caller helper, String name)
      throws Exception {
    var desk = new Desk(fleet, helper, name, 1, run.seed());
    return Stream.of(
            new FileCases(desk).all(), new CommandCases(desk).all(), new FleetCases(desk).all())
        .flatMap(List::stream)
        .toList();
  }

  private static void time(Run run, int index, List<Way> ways) {
    Case each = ways.getFirst().cases().get(index);
    String work = each.tool() + (each.input().isEmpty() ? "" : ", " + each.input());
    try {
      ways.getFirst().medianMillis(index, run.millis(150));
      var times = new StringJoiner(" / ");
      for (Way way : ways) {
        times.add(Unit.MILLIS.format(way.medianMillis(index, run.millis(120))));
      }
      run.table().add(Row.note(work + " (HTTP / stdio / REST / CLI)", times.toString()));
    } catch (Exception failure) {
      run.table().addFailure(work, failure);
    }
  }

  private record Way(Caller caller, List<Case> cases) {
    double medianMillis(int index, Duration time) throws Exception {
      return Sample.of(() -> caller.call(cases.get(index).next().call()).nanos(), time)
          .medianMillis();
    }
  }
}
