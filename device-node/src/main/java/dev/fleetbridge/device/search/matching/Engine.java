package dev.fleetbridge.device.search.matching;

/** Decides which lines match. One thread uses it at a time. */
sealed interface Engine permits Dfa, Backtracker {
  /**
   * Searches whole lines of UTF-8, or the part of one between two {@link Breaks}.
   *
   * @return an index at or just after a match in the first line that has one, or -1
   */
  int find(byte[] text, int from, int to);
}
