package dev.fleetbridge.protocol.tools.commands;

import org.jspecify.annotations.Nullable;

/** The arguments that say how long a reply waits. The end of the process always ends the wait. */
public interface Waiting {
  @Nullable Double waitSeconds();

  @Nullable String waitFor();

  @Nullable Integer quietMs();
}
