package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.client.WrongReply;
import dev.fleetbridge.bench.measuring.Figure;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Sample;
import dev.fleetbridge.bench.measuring.Unit;
import dev.fleetbridge.bench.simulated.SimulatedFleet;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** One gateway in a capped heap, with a hundred and then a thousand devices. */
public final class Scale implements Group {
  private static final int HEAP_MEGABYTES = 512;
  private static final Map<String, String> CAPPED =
      Map.of("FLEETBRIDGE_JAVA_OPTS", "-Xmx" + HEAP_MEGABYTES + "m -XX:+ExitOnOutOfMemoryError");
  private static final Pattern HEAP_USED =
      Pattern.compile("(?:DefNew|Tenured|generation)\\s+total \\d+K, used (\\d+)K");

  public Scale() {}

  @Override
  public String name() {
    return "scale";
  }

  @Override
  public List<String> rows() {
    return List.of("fleet");
  }

  @Override
  public void measure(Run run, Lab lab) {
    run.row(
        "fleet",
        table -> {
          var fleet = new Fleet(lab);
          Program gateway = fleet.up(CAPPED, "--no-local");
          Endpoint caller = fleet.connect("bench");
          try (var devices = new SimulatedFleet(lab.folder("devices"), fleet.home(Fleet.GATEWAY))) {
            for (int size : List.of(100, 1000)) {
              String of = String.format(Locale.ROOT, "%,d devices: ", size);
              devices.growTo(size);
              awaitOnline(gateway, caller, size);
              table.add(
                  Row.under(of + "one call to all", fanOut(run, caller, devices, size), 1000));
              table.add(
                  Row.under(of + "gateway's live heap", liveHeap(lab, gateway), HEAP_MEGABYTES));

              long killedAt = System.nanoTime();
              gateway.process().destroyForcibly().waitFor();
              gateway = fleet.up(CAPPED);
              awaitOnline(gateway, caller, size);
              Figure back = Figure.millis("ours", (System.nanoTime() - killedAt) / 1e6);
              table.add(Row.under(of + "all back after the gateway is killed", back, 30_000));
            }
          }
        });
  }

  private static void awaitOnline(Program gateway, Endpoint caller, int size) throws Exception {
    var list = new Call("list_devices", Check.contains(size + " devices"));
    gateway.await(
        "every device",
        () -> {
          Thread.sleep(200);
          return caller.call(list).text().startsWith(size + " devices, " + size + " online");
        });
  }

  private static Figure fanOut(Run run, Endpoint caller, SimulatedFleet devices, int size)
      throws Exception {
    Call read = new Call("read_file", Check.contains(SimulatedFleet.ANSWER), "path", "any").on("*");
    Sample.Step toAll =
        () -> {
          long before = devices.answered();
          var reply = caller.call(read);
          if (devices.answered() - before != size || !reply.text().contains(size + " succeeded")) {
            throw new WrongReply("an answer from each of " + size + " devices", reply.text());
          }
          return reply.nanos();
        };
    Sample.of(toAll, run.millis(4000));
    return Figure.millis("ours", Sample.of(toAll, run.millis(4000)).medianMillis());
  }

  /** What is left after a full collection. */
  private static Figure liveHeap(Lab lab, Program gateway) throws Exception {
    Path jcmd = Lab.java().resolveSibling("jcmd");
    lab.run(jcmd, gateway.process().pid(), "GC.run");
    String report = lab.run(jcmd, gateway.process().pid(), "GC.heap_info").text();
    long kilobytes =
        HEAP_USED.matcher(report).results().mapToLong(used -> Long.parseLong(used.group(1))).sum();
    if (kilobytes == 0) {
      throw new WrongReply("the heap's size", report);
    }
    return new Figure("ours", kilobytes / 1024.0, Unit.MEGABYTES);
  }
}
