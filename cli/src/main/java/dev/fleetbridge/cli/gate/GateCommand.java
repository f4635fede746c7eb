package dev.fleetbridge.cli.gate;

import picocli.CommandLine.Command;

@Command(description = "Check that no tool can reach outside its roots.")
public final class GateCommand {
  public GateCommand() {}
}
