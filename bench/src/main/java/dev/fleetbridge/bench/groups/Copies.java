package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Clients;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.measuring.Figure;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Sample;
import dev.fleetbridge.bench.measuring.Unit;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Program;
import dev.fleetbridge.bench.systems.Scp;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** copy_file between two devices with 128 MB heaps, beside `scp -3`. */
public final class Copies implements Group {
  private static final String SECOND = "second";
  private static final Map<String, String> SMALL_HEAP = Map.of("FLEETBRIDGE_JAVA_OPTS", "-Xmx128m");
  private static final int MEGABYTE = 1_000_000;
  private static final int FILES_PER_FOLDER = 100;
  private static final double SLOWDOWN_LIMIT = 5;

  public Copies() {}

  @Override
  public String name() {
    return "copy";
  }

  @Override
  public List<String> rows() {
    return List.of("copy-large", "copy-beside", "copy-folder", "copy-tiny");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    Path from = lab.folder("from");
    Path to = lab.folder("to");
    var fleet = new Fleet(lab);
    Program gateway = fleet.up(Map.of(), "--no-local");
    Program source = fleet.enrol(SMALL_HEAP, "--root", from);
    Program destination = fleet.enrolAs(SECOND, SMALL_HEAP, "--root", to, "--write");
    var race =
        new Race(
            lab, fleet.connect("copier"), Scp.start(lab), to.resolve("copy"), run.quick() ? 1 : 3);
    var random = new SplittableRandom(run.seed());
    int megabytes = run.quick() ? 250 : 1000;
    Path large = from.resolve("large.bin");
    if (run.wants("copy-large", "copy-beside")) {
      fill(large, megabytes, MEGABYTE, random);
      race.ours(large);
    }
    run.row(
        "copy-large",
        table -> {
          List<Program> nodes = List.of(source, gateway, destination);
          double[] before = nodes.stream().mapToDouble(Copies::cpuMillis).toArray();
          table.add(race.row("copy_file, " + megabytes + " MB", large));
          var cpu = new StringJoiner(", ");
          for (int i = 0; i < before.length; i++) {
            cpu.add(Unit.MILLIS.format((cpuMillis(nodes.get(i)) - before[i]) / race.rounds()));
          }
          table.add(Row.note("CPU time for it: source, gateway, destination", cpu.toString()));
          String resident =
              "%.0f, %.0f and %.0f MB"
                  .formatted(
                      source.residentMegabytes(),
                      gateway.residentMegabytes(),
                      destination.residentMegabytes());
          table.add(Row.note("Resident after it: source, gateway, destination", resident));
        });
    run.row(
        "copy-beside",
        table -> {
          table.add(beside(run, race, large, Fleet.REMOTE, from));
          table.add(beside(run, race, large, SECOND, to));
        });
    run.row(
        "copy-folder",
        table -> {
          int files = run.quick() ? 2000 : 10_000;
          for (int i = 0; i < files; i++) {
            Path folder = Files.createDirectories(from.resolve("tree/" + i / FILES_PER_FOLDER));
            fill(folder.resolve(i + ".bin"), 1, Texts.SMALL_BYTES, random);
          }
          race.ours(from.resolve("tree"));
          table.add(race.row("copy_file, " + files + " files of 4 KB", from.resolve("tree")));
        });
    run.row(
        "copy-tiny",
        table -> {
          Path tiny = Files.writeString(from.resolve("tiny.txt"), "tiny\n");
          Sample.of(() -> race.ours(tiny), run.millis(4000));
          table.add(race.row("copy_file, 5 bytes", tiny));
        });
  }

  /** Small reads on one of the copy's links, counting only those made while it runs. */
  private static Row beside(Run run, Race race, Path large, String device, Path root)
      throws Exception {
    Supplier<Call> reads = Texts.reads(new Texts(run.seed()).smallFiles(root), device);
    var polite = new PoliteCaller(race.endpoint(), reads);
    polite.warmUp(run.millis(10_000));
    Sample idle = polite.callFor(run.millis(3000));
    var during = new Sample.Recorder();
    try (var client = new Clients(race.endpoint(), 1)) {
      for (int round = 0; round < race.rounds(); round++) {
        race.clear();
        Future<Long> copy = Background.start(() -> race.call(large));
        for (Thread.sleep(10); !copy.isDone(); Thread.sleep(10)) {
          during.add(client.call(reads.get()).nanos());
        }
        copy.get();
      }
    }
    String end = device.equals(SECOND) ? "destination" : "source";
    return Row.within(
        "read_file on a copy's " + end + ", median",
        Figure.millis("ours", during.finish().medianMillis()),
        Figure.millis("itself, idle", idle.medianMillis()),
        SLOWDOWN_LIMIT);
  }

  private static double cpuMillis(Program program) {
    return program.cpuTime().toMillis();
  }

  private static void fill(Path file, int blocks, int blockBytes, SplittableRandom random)
      throws IOException {
    byte[] block = new byte[blockBytes];
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int i = 0; i < blocks; i++) {
        random.nextBytes(block);
        out.write(block);
      }
    }
  }

  /** The two take turns, each on a synced disk, and every copy is compared with its source. */
  private record Race(Lab lab, Endpoint endpoint, Scp scp, Path copy, int rounds) {
    Row row(String work, Path source) throws Exception {
      var ours = new Sample.Recorder();
      var theirs = new Sample.Recorder();
      for (int round = 0; round < rounds; round++) {
        ours.add(ours(source));
        clear();
        theirs.add(scp.copy(source, copy));
        lab.run("diff", "-rq", source, copy);
      }
      return Row.faster(
          work,
          Figure.millis("ours", ours.finish().medianMillis()),
          Figure.millis("scp -3", theirs.finish().medianMillis()),
          1);
    }

    long ours(Path source) throws Exception {
      clear();
      long nanos = call(source);
      lab.run("diff", "-rq", source, copy);
      return nanos;
    }

    long call(Path source) throws IOException {
      var call =
          new Call(
              "copy_file",
              Check.contains("sha256="),
              "source_device",
              Fleet.REMOTE,
              "source",
              source,
              "destination_device",
              SECOND,
              "destination",
              copy);
      return endpoint.call(call).nanos();
    }

    void clear() throws IOException, InterruptedException {
      lab.run("rm", "-rf", copy);
      lab.run("sync", "-f", copy.resolveSibling("."));
    }
  }
}
