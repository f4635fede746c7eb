package dev.fleetbridge.bench.measuring;

import java.util.Locale;

/** What a figure counts. */
public enum Unit {
  PER_SECOND("/s"),
  MILLIS(" ms"),
  BYTES(" bytes"),
  MEGABYTES(" MB"),
  TIMES("x"),
  PERCENT("%");

  private final String suffix;

  Unit(String suffix) {
    this.suffix = suffix;
  }

  /** How many times better the first figure is than the second. */
  double advantage(double first, double second) {
    return this == PER_SECOND ? first / second : second / first;
  }

  public String format(double value) {
    return digits(value) + suffix;
  }

  public static String digits(double value) {
    String digits = value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f";
    return String.format(Locale.ROOT, digits, value);
  }
}
