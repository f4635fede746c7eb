package dev.fleetbridge.cli.cluster;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.setup.Backups;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Put a backup in place. No gateway of the fleet may be running.")
public final class RestoreCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE")
  private Path file;

  @Option(
      names = "--replace",
      description = "Replace the state that is there. It is kept in a folder beside the new one.")
  private boolean replace;

  @Option(
      names = "--database",
      paramLabel = "URL",
      description = "Where a cluster's database is now, if it has moved.")
  private @Nullable String database;

  public RestoreCommand() {}

  @Override
  public Integer call() throws IOException {
    Backups.Restored restored =
        new Backups(Home.fromEnvironment()).restore(file, replace, database);
    Terminal.guide(
        "Restored the state of %s. Tokens and devices that you revoked since then are valid again: revoke them before `fleetbridge up`."
            .formatted(restored.madeAt().truncatedTo(ChronoUnit.SECONDS)));
    if (restored.replaced() != null) {
      Terminal.guide("What it replaced is in " + restored.replaced() + ".");
    }
    return 0;
  }
}
