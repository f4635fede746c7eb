package dev.fleetbridge.protocol.tools.commands;

import org.jspecify.annotations.Nullable;

/** The arguments that run_command and start_process share. */
public interface Launching {
  String command();

  @Nullable String cwd();

  @Nullable Integer timeoutSeconds();

  boolean network();

  boolean changeProtected();
}
