package dev.fleetbridge.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    description = {
      "Print tab completion for bash and zsh.",
      "Load it with: source <(fleetbridge completion)"
    })
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    Terminal.data(AutoComplete.bash("fleetbridge", Commands.parser(null)));
  }
}
