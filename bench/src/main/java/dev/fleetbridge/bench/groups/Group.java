package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.systems.Lab;
import java.util.List;

/** Rows that share one set of running systems. */
public interface Group {
  String name();

  /** The names by which its rows can be asked for. */
  List<String> rows();

  /** Whether a run that names nothing includes it. */
  default boolean runsUnasked() {
    return true;
  }

  void measure(Run run, Lab lab) throws Exception;
}
