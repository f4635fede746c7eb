package dev.fleetbridge.bench.measuring;

/** What was measured of one side. */
public record Figure(String side, double value, Unit unit) {
  public static Figure millis(String side, double value) {
    return new Figure(side, value, Unit.MILLIS);
  }

  double advantageOver(Figure other) {
    return unit.advantage(value, other.value);
  }

  public String shown() {
    return unit.format(value);
  }
}
