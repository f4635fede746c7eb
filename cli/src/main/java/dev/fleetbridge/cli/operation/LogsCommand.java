package dev.fleetbridge.cli.operation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.nodes.NodeLog;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Print the log of this machine's gateway or device. For calls, see `audit`.")
public final class LogsCommand implements Callable<Integer> {
  private static final Duration POLL = Duration.ofMillis(200);

  @Option(
      names = {"-n", "--lines"},
      paramLabel = "N",
      description = "How many of the last lines (100).")
  private int lines = 100;

  @Option(
      names = {"-f", "--follow"},
      description = "Go on printing new lines.")
  private boolean follow;

  public LogsCommand() {}

  @Override
  public Integer call() throws Exception {
    var log = new NodeLog(Home.fromEnvironment());
    if (Files.notExists(log.file())) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "There is no log at " + log.file() + ".",
          "Start a node with `fleetbridge start`, or set " + Home.VARIABLE + " to its folder.");
    }
    byte[] latest = read(log.file(), 0);
    List<String> all =
        (new String(read(log.earlierFile(), 0), UTF_8) + new String(latest, UTF_8))
            .lines()
            .toList();
    all.subList(all.size() - Math.clamp(lines, 0, all.size()), all.size()).forEach(Terminal::data);
    for (long shown = latest.length; follow && !System.out.checkError(); Thread.sleep(POLL)) {
      if (log.file().toFile().length() < shown) {
        print(read(log.earlierFile(), shown));
        shown = 0;
      }
      shown += print(read(log.file(), shown));
    }
    return 0;
  }

  private static int print(byte[] text) {
    System.out.writeBytes(text);
    return text.length;
  }

  private static byte[] read(Path file, long from) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      var _ = in.skip(from);
      return in.readAllBytes();
    } catch (NoSuchFileException notYet) {
      return new byte[0];
    }
  }
}
