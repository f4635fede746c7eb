package dev.fleetbridge.device.repo.project;

/** What a project's commands do, in the order of quality_gate. */
public enum Check {
  LINT,
  BUILD,
  TEST
}
