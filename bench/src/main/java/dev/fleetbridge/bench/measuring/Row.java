package dev.fleetbridge.bench.measuring;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** One line of the table. */
public record Row(
    String work,
    String peer,
    String ours,
    String theirs,
    String ratio,
    String target,
    String verdict) {
  static final Row HEADINGS =
      new Row("Work", "Peer", "Ours", "Peer's", "Ratio", "Target", "Result");

  /** Ours must be this many times faster than the peer. */
  public static Row faster(String work, Figure ours, Figure peer, double times) {
    double ratio = ours.advantageOver(peer);
    return compared(work, ours, peer, ratio, "x faster", "at least", times, ratio >= times);
  }

  /** Ours may cost up to this many times what the peer does. */
  public static Row within(String work, Figure ours, Figure peer, double times) {
    double ratio = peer.advantageOver(ours);
    return compared(work, ours, peer, ratio, "x its cost", "at most", times, ratio <= times);
  }

  private static Row compared(
      String work,
      Figure ours,
      Figure peer,
      double ratio,
      String meaning,
      String bound,
      double times,
      boolean met) {
    return new Row(
        work,
        peer.side(),
        ours.shown(),
        peer.shown(),
        String.format(Locale.ROOT, "%.2f%s", ratio, meaning),
        bound + " " + BigDecimal.valueOf(times).stripTrailingZeros().toPlainString() + "x",
        verdict(met));
  }

  /** Ours must stay under a fixed limit. */
  public static Row under(String work, Figure ours, double limit) {
    String target = "at most " + ours.unit().format(limit);
    return new Row(work, "", ours.shown(), "", "", target, verdict(ours.value() <= limit));
  }

  /** A figure that has no target. */
  public static Row note(String work, String figure) {
    return new Row(work, "", figure, "", "", "", "");
  }

  static Row failed(String work) {
    return new Row(work, "", "", "", "", "", "FAILED");
  }

  /** Shows another figure for scale, without judging by it. */
  public Row beside(Figure other) {
    return new Row(work, other.side(), ours, other.shown(), ratio, target, verdict);
  }

  private static String verdict(boolean met) {
    return met ? "met" : "short";
  }

  List<String> cells() {
    return List.of(work, peer, ours, theirs, ratio, target, verdict);
  }
}
