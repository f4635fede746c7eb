package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Figure;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Side;
import dev.fleetbridge.bench.measuring.Unit;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** How fast things start, and what a device costs while it does nothing. */
public final class Footprint implements Group {
  private static final double IDLE_MEGABYTES = 130;
  private static final double IDLE_PERCENT = 0.5;

  /** A device gives memory back after a while without calls. */
  private static final Duration REST = Duration.ofSeconds(35);

  public Footprint() {}

  @Override
  public String name() {
    return "footprint";
  }

  @Override
  public List<String> rows() {
    return List.of("start", "cli", "idle");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    Path root = lab.folder("root");
    Texts.TextFile file = new Texts(run.seed()).file(root.resolve("small.txt"), Texts.SMALL_BYTES);
    var fleet = new Fleet(lab);
    // The first start makes keys and config, which later ones only read.
    fleet.up(Map.of(), "--root", root, "--write", "--commands").stop();
    run.row(
        "start",
        table -> {
          Side cached = starts(fleet, "ours", Map.of(), file);
          Side uncached =
              starts(fleet, "itself, no AOT cache", Map.of("FLEETBRIDGE_AOT", "off"), file);
          Contest.Result result = run.contest(0, 0, 3).times(List.of(cached), List.of(uncached));
          table.add(result.faster("`up` until ready", 2));
        });
    if (!run.wants("cli", "idle")) {
      return;
    }
    fleet.up(Map.of());
    Program device = fleet.enrol(Map.of(), "--root", root, "--write", "--commands");
    Call read = Texts.read("read_file", file);
    fleet.connect("bench").call(read.on(Fleet.REMOTE));
    Instant rested = Instant.now().plus(REST);
    double afterCall = device.residentMegabytes();
    run.row("cli", _ -> commandLine(run, lab, fleet, read.on(Fleet.LOCAL)));
    run.row(
        "idle",
        table -> {
          Thread.sleep(Duration.between(Instant.now(), rested));
          var memory = new Figure("ours", device.residentMegabytes(), Unit.MEGABYTES);
          var load = new Figure("ours", device.percentOfCoreOver(run.millis(20_000)), Unit.PERCENT);
          table.add(
              Row.under("Idle device, resident memory", memory, IDLE_MEGABYTES)
                  .beside(new Figure("itself, just after a call", afterCall, Unit.MEGABYTES)));
          table.add(Row.under("Idle device, share of one core", load, IDLE_PERCENT));
        });
  }

  private static Side starts(
      Fleet fleet, String name, Map<String, String> variables, Texts.TextFile file) {
    return Side.repeating(
        name,
        () -> {
          long start = System.nanoTime();
          Program gateway = fleet.up(variables);
          long nanos = System.nanoTime() - start;
          fleet.commandLine(Map.of()).call(Texts.read("read_file", file));
          gateway.stop();
          return nanos;
        });
  }

  private static void commandLine(Run run, Lab lab, Fleet fleet, Call read) throws Exception {
    Path classes = lab.folder("hello");
    Path source =
        Files.writeString(
            classes.resolve("Hello.java"),
            "class Hello { public static void main(String[] a) { System.out.println(\"hello\"); } }");
    lab.run(Lab.java().resolveSibling("javac"), source);
    Side hello =
        printing("JVM hello-world", "hello", () -> lab.run(Lab.java(), "-cp", classes, "Hello"));
    Side devices = printing("devices", Fleet.REMOTE, () -> fleet.run(List.of("devices")));
    Side call = Side.repeating("call", () -> fleet.commandLine(Map.of()).call(read).nanos());
    Contest.Result result = run.contest(200, 500, 5).times(List.of(devices, call), List.of(hello));
    for (Figure ours : result.ours()) {
      run.table().add(Row.within("`fleetbridge " + ours.side() + "`", ours, result.peer(), 4));
    }
  }

  private static Side printing(String name, String expected, Callable<Lab.Output> command) {
    return Side.repeating(
        name,
        () -> {
          Lab.Output output = command.call();
          Check.contains(expected).verify(output.text());
          return output.nanos();
        });
  }
}
