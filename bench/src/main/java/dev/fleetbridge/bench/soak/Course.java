package dev.fleetbridge.bench.soak;

import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Table;
import dev.fleetbridge.bench.measuring.Unit;
import dev.fleetbridge.bench.systems.FullFleet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The load in steps. Each starts with a policy reload, and ends with a sample of both nodes. */
public final class Course {
  private final FullFleet fleet;
  private final Load load;
  private final Duration step;
  private final Instant start = Instant.now();
  private final Duration cpuAtStart;
  private int steps;

  /** The samples of some steps, and how many calls had been made by their end. */
  public record Window(List<Holdings> gateway, List<Holdings> device, long calls) {
    public void judge(String when, Window early, Table table) {
      table.add(
          Row.note("Calls since the early window, " + when, Long.toString(calls - early.calls)));
      judge("Gateway " + when, early.gateway, gateway, table);
      judge("Device " + when, early.device, device, table);
    }

    private static void judge(String node, List<Holdings> early, List<Holdings> late, Table table) {
      for (Gauge gauge : Gauge.values()) {
        table.add(gauge.judge(node, early, late));
      }
      System.err.println("    Grown most: " + late.getLast().grownSince(early.getLast()));
    }
  }

  public Course(FullFleet fleet, Load load, Duration step) {
    this.fleet = fleet;
    this.load = load;
    this.step = step;
    cpuAtStart = cpuTime();
  }

  /** Each step changes this number in device.yaml. */
  public Window run(int count, String key) throws Exception {
    var gateway = new ArrayList<Holdings>();
    var device = new ArrayList<Holdings>();
    for (int i = 0; i < count; i++) {
      fleet.set(key, 2000 + ++steps);
      load.runUntil(start.plus(step.multipliedBy(steps)));
      gateway.add(Holdings.of(fleet.lab(), fleet.gateway()));
      device.add(Holdings.of(fleet.lab(), fleet.device()));
      System.err.printf(
          "    %d s, %d calls. Gateway: %s. Device: %s.%n",
          elapsed().toSeconds(), load.calls(), gateway.getLast(), device.getLast());
    }
    return new Window(gateway, device, load.calls());
  }

  public Row summary() {
    double percent = 100.0 * cpuTime().minus(cpuAtStart).toMillis() / elapsed().toMillis();
    return Row.note(
        "%d checked calls and %d reloads in %d s; both nodes' share of one core"
            .formatted(load.calls(), steps, elapsed().toSeconds()),
        Unit.PERCENT.format(percent));
  }

  private Duration elapsed() {
    return Duration.between(start, Instant.now());
  }

  private Duration cpuTime() {
    return fleet.gateway().cpuTime().plus(fleet.device().cpuTime());
  }
}
