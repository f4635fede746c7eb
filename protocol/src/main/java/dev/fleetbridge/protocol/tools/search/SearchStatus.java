package dev.fleetbridge.protocol.tools.search;

/** Whether a search goes on, and if not, why. */
public enum SearchStatus {
  RUNNING,
  COMPLETED,
  CANCELLED,
  TIMED_OUT,
  FAILED
}
