package dev.fleetbridge.cli.pack;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Put `fleetbridge` on the PATH, as a link to this installation.")
public final class InstallCliCommand implements Callable<Integer> {
  private static final String SCRIPT_HEAD = "@rem Made by fleetbridge install-cli.\r\n";

  @Parameters(paramLabel = "DIR", arity = "0..1", description = "Default: ~/.local/bin.")
  private Path folder = Home.ofUser().resolve(".local/bin");

  public InstallCliCommand() {}

  @Override
  public Integer call() throws IOException {
    Path target = Installation.entry().toRealPath();
    Path link = Files.createDirectories(folder).toRealPath().resolve(target.getFileName());
    if (!link.equals(target)) {
      if (Files.exists(link, LinkOption.NOFOLLOW_LINKS) && !isOurs(link)) {
        throw new Refusal(
            ErrorCode.ALREADY_EXISTS,
            link + " exists and is no link to Fleetbridge, so it was left alone.",
            "Remove it, or name another folder.");
      }
      Files.deleteIfExists(link);
      if (Installation.IS_WINDOWS) {
        Files.writeString(
            link, SCRIPT_HEAD + "@\"" + target.toString().replace("%", "%%") + "\" %*\r\n");
      } else {
        Files.createSymbolicLink(link, target);
      }
    }
    Terminal.guide("Installed as " + link + ".");
    if (!Installation.isOnPath()) {
      Terminal.guide(
          Installation.IS_WINDOWS
              ? "Add " + link.getParent() + " to your Path variable."
              : "Your PATH does not lead there first. Add this to your shell's profile:\n  export PATH=%s:\"$PATH\""
                  .formatted(Installation.quoted(String.valueOf(link.getParent()))));
    }
    return 0;
  }

  /** It may lead to another version, or to one that has been removed. */
  private static boolean isOurs(Path link) throws IOException {
    return Files.isSymbolicLink(link)
        ? Objects.equals(Files.readSymbolicLink(link).getFileName(), link.getFileName())
        : Installation.IS_WINDOWS && Files.readString(link).startsWith(SCRIPT_HEAD);
  }
}
