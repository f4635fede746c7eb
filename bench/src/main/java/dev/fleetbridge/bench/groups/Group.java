package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.systems.Lab;
import java.util.List;

/** Rows that share one set of running systems. */
public interface Group {
  String name();

  /** The names by which its rows can be asked for. */
  List<String> rows();

  void measure(Run run, Lab lab) throws Exception;
}
