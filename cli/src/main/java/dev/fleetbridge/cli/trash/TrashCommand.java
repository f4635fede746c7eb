package dev.fleetbridge.cli.trash;

import picocli.CommandLine.Command;

@Command(description = "List or purge this machine's trash and undo journal.")
public final class TrashCommand {
  public TrashCommand() {}
}
