package dev.fleetbridge.bench.measuring;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Compares sides. They take turns, both in the warm-up and in the rounds that count, so that each
 * gets the same time and a busy spell on the machine falls on all of them.
 *
 * @param heat how long each side runs in each of the four turns of the warm-up
 */
public record Contest(Duration heat, Duration round, int rounds) {
  /** After each turn of the warm-up, a peer this many times behind the best one drops out. */
  private static final List<Double> MARGINS = List.of(4.0, 2.0, 1.4, 1.15);

  /** Lets a side finish compiling and collecting before the next one's turn. */
  private static final Duration PAUSE = Duration.ofMillis(50);

  /** The median round of each of our sides, and of the best peer. Rows show our first. */
  public record Result(List<Figure> ours, Figure peer) {
    public Row faster(String work, double times) {
      return Row.faster(work, ours.getFirst(), peer, times);
    }

    public Row within(String work, double times) {
      return Row.within(work, ours.getFirst(), peer, times);
    }

    public Row note(String work) {
      return Row.note(work, ours.getFirst().shown()).beside(peer);
    }
  }

  public Result rates(List<Side> ours, List<Side> peers) throws Exception {
    return run(ours, peers, Unit.PER_SECOND, Sample::perSecond);
  }

  public Result times(List<Side> ours, List<Side> peers) throws Exception {
    return run(ours, peers, Unit.MILLIS, Sample::medianMillis);
  }

  private Result run(List<Side> ours, List<Side> peers, Unit unit, ToDoubleFunction<Sample> score)
      throws Exception {
    var sides = new ArrayList<>(ours);
    sides.addAll(peers);
    if (!heat.isZero()) {
      // A first call may load code, and must not put a peer out.
      for (Side side : sides) {
        side.round().run(Duration.ZERO);
      }
    }
    for (double margin : heat.isZero() ? List.<Double>of() : MARGINS) {
      List<Figure> figures = medians(sides, heat, 1, unit, score);
      Figure best = best(figures.subList(ours.size(), sides.size()));
      for (int i = sides.size() - 1; i >= ours.size(); i--) {
        if (best.advantageOver(figures.get(i)) > margin) {
          sides.remove(i);
        }
      }
    }
    List<Figure> figures = medians(sides, round, rounds, unit, score);
    return new Result(
        figures.subList(0, ours.size()), best(figures.subList(ours.size(), sides.size())));
  }

  private static List<Figure> medians(
      List<Side> sides, Duration time, int turns, Unit unit, ToDoubleFunction<Sample> score)
      throws Exception {
    double[][] scores = new double[sides.size()][turns];
    for (int turn = 0; turn < turns; turn++) {
      var line = new StringJoiner("; ", "    ", "");
      for (int i = 0; i < sides.size(); i++) {
        Thread.sleep(Collections.min(List.of(PAUSE, time)));
        scores[i][turn] = score.applyAsDouble(sides.get(i).round().run(time));
        line.add(sides.get(i).name() + " " + unit.format(scores[i][turn]));
      }
      System.err.println(line);
    }
    return IntStream.range(0, sides.size())
        .mapToObj(i -> new Figure(sides.get(i).name(), Sample.median(scores[i]), unit))
        .toList();
  }

  private static Figure best(List<Figure> figures) {
    return figures.stream().reduce((a, b) -> b.advantageOver(a) > 1 ? b : a).orElseThrow();
  }
}
