package dev.fleetbridge.device.search.matching;

/** Something to look for in UTF-8 bytes, far faster than any pattern can be matched. */
sealed interface Needle permits TextNeedle, KeywordsNeedle {
  /** The first index in the range where it may start, or {@code to}. */
  int find(byte[] text, int from, int to);

  /** A rough guess at the share of positions where it is found. */
  double frequency();

  /** What looking for it costs, compared with looking for one text. */
  double passes();

  /** Whether it has the same bytes in every encoding that extends ASCII. */
  boolean isAscii();
}
