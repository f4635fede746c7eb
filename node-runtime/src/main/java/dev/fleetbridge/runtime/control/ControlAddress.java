package dev.fleetbridge.runtime.control;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Where a running gateway takes commands, and the two secrets that it accepts there. Both are new
 * on every start, and only its OS user can read them.
 *
 * @param ownerSecret allows the owner's commands and no tool call
 * @param builtInToken allows tool calls with the default scopes and nothing of the owner's
 */
public record ControlAddress(int port, String ownerSecret, String builtInToken) {

  public void publish(Home home) throws IOException {
    PrivateFiles.write(
        fileOf(home), (port + " " + ownerSecret + " " + builtInToken).getBytes(US_ASCII));
  }

  public static void withdraw(Home home) throws IOException {
    Files.deleteIfExists(fileOf(home));
  }

  /** Empty unless a gateway is running, since anyone may have taken a dead one's port. */
  public static Optional<ControlAddress> find(Home home) throws IOException {
    if (!NodeLock.isHeld(home, "gateway")) {
      return Optional.empty();
    }
    try {
      String[] words = Files.readString(fileOf(home)).split(" ", -1);
      return Optional.of(new ControlAddress(Integer.parseInt(words[0]), words[1], words[2]));
    } catch (NoSuchFileException stillStarting) {
      return Optional.empty();
    }
  }

  private static Path fileOf(Home home) {
    return home.run().resolve("control");
  }

  @Override
  public String toString() {
    return "control port " + port;
  }
}
