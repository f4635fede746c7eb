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
import dev.fleetbridge.bench.sweep.FileCases;
import dev.fleetbridge.bench.sweep.OtherCases;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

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
    Path root = lab.folder("root");
    var fleet = new Fleet(lab);
    // The only device is every call's default.
    fleet.up(Map.of(), "--no-local");
    fleet.enrol(Map.of(), "--root", root, "--write", "--commands");
    try (RestClient rest = fleet.rest("script")) {
      run.row("credentials", table -> credentials(run, fleet, rest, root));
      run.row("tools", table -> tools(run, lab, fleet, rest));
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

  private static void tools(Run run, Lab lab, Fleet fleet, Caller rest) throws Exception {
    Path root = lab.folder("root");
    String token = fleet.token("bench");
    Map<String, String> asToken = Map.of("FLEETBRIDGE_TOKEN", token);
    Endpoint gateway = fleet.connect(token, "?toolsets=all");
    Program relay = lab.start(fleet.command(asToken, List.of("stdio", "--toolsets", "all")));

    try (var http = new Clients(gateway, 1)) {
      var texts = new Texts(run.seed());
      var cases = new ArrayList<Case>();
      cases.addAll(new FileCases(http, lab.folder("root/small"), 4, 10, texts).all());
      cases.addAll(new FileCases(http, lab.folder("root/large"), 1000, 1000, texts).all());
      cases.addAll(new OtherCases(http, root).all());
      List<Caller> ways =
          List.of(http, new StdioClient(relay.process()), rest, fleet.commandLine(asToken));
      for (Caller way : ways.subList(0, 3)) {
        medianMillis(cases.getFirst(), way, run.millis(3000));
      }
      cases.forEach(each -> time(run, each, ways));

      var untimed = new ArrayList<>(http.toolNames());
      cases.forEach(each -> untimed.remove(each.tool()));
      System.err.println("  Not in the sweep: " + String.join(", ", untimed));
    }
  }

  private static void time(Run run, Case each, List<Caller> ways) {
    String work = each.tool() + (each.input().isEmpty() ? "" : ", " + each.input());
    try {
      medianMillis(each, ways.getFirst(), run.millis(150));
      var times = new StringJoiner(" / ");
      for (Caller way : ways) {
        times.add(Unit.MILLIS.format(medianMillis(each, way, run.millis(120))));
      }
      run.table().add(Row.note(work + " (HTTP / stdio / REST / CLI)", times.toString()));
    } catch (Exception failure) {
      run.table().addFailure(work, failure);
    }
  }

  private static double medianMillis(Case each, Caller way, Duration time) throws Exception {
    return Sample.of(() -> way.call(each.next().call()).nanos(), time).medianMillis();
  }
}
