package dev.fleetbridge.device.search.matching;

import java.util.List;

/** Text that every matching line holds, in some case. Lines and files without it can be skipped. */
public sealed interface Requirement {
  Requirement NOTHING = new All(List.of());

  record Text(String text) implements Requirement {}

  record All(List<Requirement> parts) implements Requirement {}

  record Any(List<Requirement> options) implements Requirement {}
}
