package dev.fleetbridge.cli.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.config.ConfigFile;
import dev.fleetbridge.device.browser.link.Pairing;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Let assistants use this machine's Chrome.")
public final class BrowserCommand {
  private static final int FIRST_PORT = 8794;
  private static final int PORTS_TRIED = 100;
  private static final List<String> ENABLED = List.of("browser", "enabled");

  private final Home home = Home.fromEnvironment();

  public BrowserCommand() {}

  @Command(description = "Enable the browser tools, and print the folder of the paired extension.")
  int setup(
      @Option(names = "--port", description = "The loopback port that the extension dials.")
          @Nullable Integer port,
      @Option(names = "--new-code", description = "Pair anew, which cuts off the old code.")
          boolean newCode)
      throws IOException {
    if (port != null && (port < 1 || port > 65_535)) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT, port + " is not a port.", "Give one from 1 to 65535.");
    }
    ConfigFile.DEVICE.load(home);
    boolean hasRun = Files.exists(home.deviceConfig());
    Optional<Pairing> saved = newCode ? Optional.empty() : Pairing.savedIn(home);
    int chosen = port != null ? port : saved.map(Pairing::port).orElseGet(BrowserCommand::freePort);
    Pairing pairing =
        saved.map(old -> new Pairing(chosen, old.token())).orElseGet(() -> Pairing.create(chosen));
    pairing.saveIn(home);
    Path extension = install(pairing);
    // A running device reads the pairing again when this file is written.
    ConfigFile.DEVICE.in(home).set(ENABLED, Json.tree(true));
    Terminal.guide(
        steps(extension)
            + (hasRun
                ? ""
                : "\nThis made device.yaml, which shares no folder. Give `up` or `join` a --root.\n"));
    Terminal.data(extension.toString());
    return 0;
  }

  @Command(description = "Print the pairing code, for an extension that was loaded from elsewhere.")
  int code() throws IOException {
    Terminal.data(
        Pairing.savedIn(home)
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.NOT_FOUND,
                        "No browser is paired.",
                        "Run `" + Installation.program() + " browser setup`."))
            .code());
    return 0;
  }

  @Command(description = "Turn the browser tools off.")
  int disable() throws IOException {
    if (Files.exists(home.deviceConfig())) {
      ConfigFile.DEVICE.in(home).set(ENABLED, Json.tree(false));
    }
    Terminal.guide("The browser tools are off.");
    return 0;
  }

  /** The copy holds the pairing code, so it lives in the home, which no tool can reach. */
  private Path install(Pairing pairing) throws IOException {
    Path copy = home.folder().resolve("browser-extension");
    try (Stream<Path> files = Files.walk(shipped())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        PrivateFiles.write(copy.resolve(shipped().relativize(file)), Files.readAllBytes(file));
      }
    }
    PrivateFiles.write(copy.resolve("pairing.txt"), pairing.code().getBytes(UTF_8));
    return copy;
  }

  private static Path shipped() {
    return Installation.distribution().resolve("browser-extension");
  }

  private static String steps(Path extension) {
    return """
        The browser tools are on. A running device needs no restart.

        1. In Chrome, open chrome://extensions and turn on Developer mode.
        2. Choose "Load unpacked", and give it this folder (or press Reload, if it is there already):
             %1$s
           It pairs by itself. Its toolbar button opens a panel, which says "Connected."
        3. On the gateway, make a token that may use the browser:
             %2$s token create browser --scopes browser:read,browser:act
        4. Connect your assistant with that token to /mcp?toolsets=browser

        An assistant can then read every tab, and act in the "Fleetbridge AI" tab group.
        To limit both to some sites, list them in browser.allowed_domains in device.yaml.

        If Chrome cannot open that folder, as a Snap or Flatpak cannot, load a copy of
        %3$s and paste what `%2$s browser code` prints into the panel.
        """
        .formatted(extension, Installation.program(), shipped());
  }

  private static int freePort() {
    for (int port = FIRST_PORT; port < FIRST_PORT + PORTS_TRIED; port++) {
      try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (IOException taken) {
        // Try the next.
      }
    }
    throw new Refusal(
        ErrorCode.PORT_IN_USE,
        "No port near " + FIRST_PORT + " is free.",
        "Choose one with --port.");
  }
}
