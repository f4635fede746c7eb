package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Clients;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.client.WrongReply;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Sample;
import dev.fleetbridge.bench.measuring.Unit;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Program;
import dev.fleetbridge.bench.systems.ReadingFleet;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** One caller with far too many calls open, beside a polite one. */
public final class Overload implements Group {
  /** More than the gateway keeps open for one device. */
  private static final int FLOODERS = 1200;

  public Overload() {}

  @Override
  public String name() {
    return "overload";
  }

  @Override
  public List<String> rows() {
    return List.of("flood", "stopped-device");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    ReadingFleet reading = ReadingFleet.start(lab, run.seed());
    Endpoint rude = reading.fleet().connect("rude");
    Endpoint other = reading.fleet().connect("polite");
    Supplier<Call> remote = reading.reads(Fleet.REMOTE);
    new PoliteCaller(other, remote).warmUp(run.millis(10_000));
    Duration time = Duration.ofSeconds(run.quick() ? 3 : 6);

    run.row(
        "flood",
        table -> {
          var polite = new PoliteCaller(other, remote);
          Sample alone = polite.callFor(run.millis(2000));
          try (var flooders = new Clients(rude, FLOODERS)) {
            // Taking on the connections is not what is measured.
            flooders.flood(remote, run.millis(2000));
            Future<Clients.Flood> flood = Background.start(() -> flooders.flood(remote, time));
            Sample disturbed = polite.callFor(time);
            table.add(PoliteCaller.row("A caller beside 1,200 flooding clients", disturbed, alone));
            table.add(outcome("The flood", flood.get()));
          }
        });
    run.row(
        "stopped-device",
        table -> {
          var polite = new PoliteCaller(other, reading.reads(Fleet.LOCAL));
          polite.warmUp(run.millis(2000));
          Sample alone = polite.callFor(run.millis(2000));
          try (var flooders = new Clients(rude, FLOODERS)) {
            flooders.flood(remote, run.millis(1000));
            signal(lab, reading.device(), "STOP");
            Future<Clients.Flood> flood = Background.start(() -> flooders.flood(remote, time));
            Sample disturbed;
            try {
              disturbed = polite.callFor(time);
            } finally {
              signal(lab, reading.device(), "CONT");
            }
            table.add(
                PoliteCaller.row(
                    "A caller on local, remote stopped and flooded", disturbed, alone));
            table.add(quickBusy(flood.get()));
          }
        });
  }

  private static void signal(Lab lab, Program program, String name) throws Exception {
    lab.run("sh", "-c", "kill -" + name + " " + program.process().pid());
  }

  private static Row outcome(String work, Clients.Flood flood) {
    String served = Unit.PER_SECOND.format(flood.served().perSecond());
    return Row.note(
        work + ", served and BUSY",
        served + ", " + Unit.PER_SECOND.format(flood.refused().perSecond()));
  }

  private static Row quickBusy(Clients.Flood flood) {
    if (flood.refused().count() == 0) {
      throw new WrongReply("BUSY for some of " + FLOODERS + " calls", "all of them were held");
    }
    return PoliteCaller.prompt(
        "BUSY from the stopped device, median", flood.refused().medianMillis());
  }
}
