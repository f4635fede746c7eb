package dev.fleetbridge.cli.cluster;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.setup.Backups;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Save this gateway's database, keys and config to a new file. The gateway may be running.")
public final class BackupCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE")
  private Path file;

  public BackupCommand() {}

  @Override
  public Integer call() throws IOException {
    new Backups(Home.fromEnvironment()).save(file);
    Terminal.guide(
        "Saved "
            + file
            + ". Whoever reads it can pose as this gateway, so keep it private and outside every shared folder.");
    return 0;
  }
}
