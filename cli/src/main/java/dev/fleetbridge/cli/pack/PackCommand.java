package dev.fleetbridge.cli.pack;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.runtime.install.Archives;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Make the two archives of this installation: a plain one, and one with its own Java.",
      "The build does this. A gateway serves them to new devices."
    })
public final class PackCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "DIR",
      arity = "0..1",
      description = "Default: archives, in the installation.")
  private @Nullable Path folder;

  public PackCommand() {}

  @Override
  public Integer call() throws Exception {
    new Packer(folder == null ? Archives.ofBuild() : new Archives(folder.toAbsolutePath()))
        .pack()
        .forEach(file -> Terminal.data(file.toString()));
    return 0;
  }
}
