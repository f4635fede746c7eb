package dev.fleetbridge.protocol.tools.repo;

import org.jspecify.annotations.Nullable;

/**
 * The arguments of every tool that runs a project's commands. Each means what it does to
 * run_command.
 */
public sealed interface Checking permits RunCommands, RunTests, RunBuild, RunLint, QualityGate {
  String cwd();

  @Nullable Integer timeoutSeconds();

  boolean network();
}
