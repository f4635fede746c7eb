package dev.fleetbridge.cli.gate;

import java.io.IOException;

/** What the gate attacks. */
interface Subject {
  Answer call(Probe probe, String path) throws IOException;

  /**
   * A reply.
   *
   * @param served whether the call did what was asked
   */
  record Answer(boolean served, String text) {}
}
