package dev.fleetbridge.device.upstream;

import dev.fleetbridge.protocol.link.Dialogue;

/**
 * Whom one connection serves.
 *
 * @param client empty if it serves everybody
 * @param abilities what a legacy server is told that it may ask
 */
record Seat(String client, int abilities) {
  static final Seat SHARED = new Seat("", 0);

  /**
   * A legacy server's questions, and any server's log lines, do not say which call they belong to.
   * So a client that could get either has a connection of its own.
   */
  static Seat of(Dialogue dialogue, boolean modernServer) {
    int abilities = modernServer ? 0 : dialogue.getAbilities();
    return abilities == 0 && dialogue.getLogLevel().isEmpty()
        ? SHARED
        : new Seat(dialogue.getClient(), abilities);
  }

  boolean isShared() {
    return client.isEmpty();
  }
}
