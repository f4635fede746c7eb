package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.client.Reply;
import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Figure;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Sample;
import dev.fleetbridge.bench.measuring.Side;
import dev.fleetbridge.bench.measuring.Unit;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Peer;
import dev.fleetbridge.bench.systems.Program;
import dev.fleetbridge.bench.systems.ReadingFleet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Sandboxed commands on a remote device: a trivial one, and one that never stops printing. */
public final class Commands implements Group {
  private static final double FLAT = 1.1;

  public Commands() {}

  @Override
  public String name() {
    return "commands";
  }

  @Override
  public List<String> rows() {
    return List.of("command", "yes");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    ReadingFleet reading = ReadingFleet.remoteOnly(lab, run.seed(), "--write", "--commands");
    Fleet fleet = reading.fleet();
    Endpoint gateway = fleet.connect("bench");
    var polite = new PoliteCaller(fleet.connect("polite"), reading.reads(Fleet.REMOTE));
    run.row("yes", _ -> flood(run, gateway, reading.device(), polite));
    run.row(
        "command",
        _ -> trivial(run, lab, gateway.side("ours", 1, sums("run_command")), reading.root()));
  }

  private static void trivial(Run run, Lab lab, Side ours, Path root) throws Exception {
    Supplier<Call> theirs = theirSums("llm");
    Peer best = Peer.fastest(Peer.desktopCommander(lab), run.contest(400, 400, 1), theirs);
    Contest contest = run.contest(800, 600, 5);
    List<Side> peer = List.of(best.side(1, theirs));
    Contest.Result plain = contest.times(List.of(ours), peer);
    run.table().add(plain.faster("Trivial sandboxed command, remote", 2));

    // Calls from its own widgets skip the system survey that it makes for every call of a model.
    Contest.Result widget =
        run.contest(300, 300, 3).times(List.of(ours), List.of(best.side(1, theirSums("ui"))));
    run.table().add(widget.note("The same, the peer called as by its own widgets"));

    // A file to hide and a folder to protect take the heavier sandbox, as most projects do.
    Files.writeString(root.resolve(".env"), "KEY=value\n");
    Files.writeString(lab.folder("root/.git/hooks").resolveSibling("config"), "[core]\n");
    Contest.Result guarded = run.contest(400, 600, 5).times(List.of(ours), peer);
    run.table().add(guarded.faster("Trivial command, root with .git and .env", 2));
  }

  /** Its default is the user's login shell, which is slower to start. */
  private static Supplier<Call> theirSums(String origin) {
    return sums("start_process", "timeout_ms", 10_000, "shell", "/bin/sh", "origin", origin);
  }

  /** The shell must work out the sum, so a reply that only repeats the command does not pass. */
  private static Supplier<Call> sums(String tool, Object... more) {
    return Texts.numbered(
        n -> {
          Stream<String> command = Stream.of("command", "echo sum=$((1000000 + " + n + "))");
          return new Call(
              tool,
              Check.contains("sum=" + (1_000_000 + n)),
              Stream.concat(command, Stream.of(more)).toArray());
        });
  }

  private static void flood(Run run, Endpoint gateway, Program device, PoliteCaller polite)
      throws Exception {
    polite.warmUp(run.millis(4000));
    Sample alone = polite.callFor(run.millis(2000));
    Duration time = Duration.ofSeconds(run.quick() ? 9 : 30);
    Check ranToTheEnd = Check.containsAll(List.of("timed out", "y\ny\ny"));
    var yes =
        new Call("run_command", ranToTheEnd, "command", "yes", "timeout_seconds", time.toSeconds());
    Future<Reply> ended = Background.start(() -> gateway.call(yes));
    Future<Sample> disturbed = Background.start(() -> polite.callFor(time));
    double early = device.peakMegabytesOver(time.dividedBy(3));
    double late = device.peakMegabytesOver(time.minus(time.dividedBy(3)));
    ended.get();
    String during = " during " + time.toSeconds() + " s of `yes`";
    run.table()
        .add(
            Row.within(
                "Device's peak memory" + during,
                new Figure("ours", late, Unit.MEGABYTES),
                new Figure("itself, in the first third", early, Unit.MEGABYTES),
                FLAT));
    run.table().add(PoliteCaller.row("Another caller" + during, disturbed.get(), alone));
  }
}
