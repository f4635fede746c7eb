package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Side;
import dev.fleetbridge.bench.measuring.Unit;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Peer;
import dev.fleetbridge.bench.systems.ReadingFleet;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** A 4 KiB read: what a call costs when the work behind it is next to nothing. */
public final class Reads implements Group {
  private static final int CLIENTS = 32;

  public Reads() {}

  @Override
  public String name() {
    return "read";
  }

  @Override
  public List<String> rows() {
    return List.of("read-rate", "read-latency");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    ReadingFleet reading = ReadingFleet.start(lab, run.seed());
    Endpoint gateway = reading.fleet().connect("bench");
    List<Peer> peers = Peer.filesystem(lab, reading.root());
    Supplier<Call> remote = reading.reads(Fleet.REMOTE);
    Supplier<Call> theirs =
        Texts.inTurn(reading.files(), file -> Texts.read("read_text_file", file));

    run.row(
        "read-rate",
        table -> {
          Side local = gateway.side("local", CLIENTS, reading.reads(Fleet.LOCAL));
          Contest.Result result =
              run.contest(3500, 1000, 5)
                  .rates(
                      List.of(gateway.side("remote", CLIENTS, remote), local),
                      Peer.sides(Peer.canKeepUp(peers, theirs), CLIENTS, theirs));
          String work = "4 KiB read_file, %s, 32 clients";
          table.add(
              Row.faster(work.replace("%s", "remote"), result.ours().get(0), result.peer(), 4));
          table.add(
              Row.faster(work.replace("%s", "local"), result.ours().get(1), result.peer(), 8));
          table.add(generatorShare(local, run.millis(1000)));
        });
    run.row(
        "read-latency",
        table -> {
          Contest.Result result =
              run.contest(run.wants("read-rate") ? 600 : 3500, 500, 5)
                  .times(List.of(gateway.side("remote", 1, remote)), Peer.sides(peers, 1, theirs));
          table.add(result.faster("4 KiB read_file, remote, 1 client", 2));
        });
  }

  /** Shows whether the generator, not the server, set the highest rate. */
  private static Row generatorShare(Side side, Duration time) throws Exception {
    var threads = ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadCpuTime();
    side.round().run(time);
    double percent = 100.0 * (threads.getCurrentThreadCpuTime() - before) / time.toNanos();
    return Row.note("Load generator at that rate, share of one core", Unit.PERCENT.format(percent));
  }
}
