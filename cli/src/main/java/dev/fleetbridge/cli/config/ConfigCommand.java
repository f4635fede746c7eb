package dev.fleetbridge.cli.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.nodes.RunningNode;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Read, change and check device.yaml and gateway.yaml.",
      "A key is dotted, such as commands.mode. Comments in the file are kept."
    })
public final class ConfigCommand {
  private final Home home = Home.fromEnvironment();

  @Option(
      names = "--gateway",
      scope = CommandLine.ScopeType.INHERIT,
      description = "Mean gateway.yaml. A key that only it has needs no flag.")
  private boolean gateway;

  public ConfigCommand() {}

  @Command(description = "Print a key's value, or its default. With no key, print all of them.")
  void get(@Parameters(paramLabel = "KEY", arity = "0..1", defaultValue = "") String dotted) {
    ConfigFile config = fileOf(dotted);
    JsonNode value = Key.of(config.in(home).type(), dotted).in(Json.tree(config.load(home)));
    Terminal.data(value.isContainerNode() ? value.toPrettyString() : value.asText(""));
  }

  @Command(description = "Set a key. A list takes several values.")
  void set(
      @Parameters(paramLabel = "KEY", index = "0") String dotted,
      @Parameters(paramLabel = "VALUE", index = "1..*", arity = "1..*") List<String> words)
      throws IOException {
    ConfigFile config = fileOf(dotted);
    Key key = settable(config, dotted);
    config.in(home).set(key.path(), key.parse(words));
    saved(config, key);
  }

  @Command(description = "Give a key its default again.")
  void unset(@Parameters(paramLabel = "KEY") String dotted) throws IOException {
    ConfigFile config = fileOf(dotted);
    Key key = settable(config, dotted);
    config.in(home).remove(key.path());
    saved(config, key);
  }

  @Command(description = "Print where the file is.")
  void path() {
    Terminal.data(fileOf("").in(home).file().toString());
  }

  @Command(description = "Check both files, and report every fault. Exits 1 if there is one.")
  int check() {
    int faults = 0;
    for (ConfigFile config : ConfigFile.values()) {
      Path file = config.in(home).file();
      try {
        config.check(home);
        Terminal.data(
            file + (Files.exists(file) ? " is valid." : " does not exist, so the defaults hold."));
      } catch (Refusal invalid) {
        Terminal.guide(invalid.problem().render());
        faults++;
      }
    }
    return Math.min(faults, 1);
  }

  private Key settable(ConfigFile config, String dotted) {
    if (dotted.isEmpty()) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "The key is empty.",
          "`fleetbridge config get` lists the keys.");
    }
    return Key.of(config.in(home).type(), dotted);
  }

  private ConfigFile fileOf(String dotted) {
    String section = dotted.split("\\.", -1)[0];
    return gateway || (has(ConfigFile.GATEWAY, section) && !has(ConfigFile.DEVICE, section))
        ? ConfigFile.GATEWAY
        : ConfigFile.DEVICE;
  }

  private boolean has(ConfigFile config, String section) {
    return Shapes.of(config.in(home).type()).byName().containsKey(section);
  }

  private void saved(ConfigFile config, Key key) throws IOException {
    Terminal.guide("Saved to " + config.in(home).file() + ".");
    try {
      config.check(home);
    } catch (Refusal unfinished) {
      Terminal.guide("A node cannot start with it yet. " + unfinished.problem().render());
      return;
    }
    if (key.path().equals(List.of("filesystem", "roots"))) {
      nameWritableRootsLeft();
    }
    RunningNode node = RunningNode.find(home).orElse(null);
    if (node == null) {
      return;
    }
    String section = key.path().getFirst();
    boolean live =
        config == ConfigFile.DEVICE
            ? !DevicePolicy.READ_AT_START.contains(section)
            : section.equals("profile");
    Terminal.guide(
        live
            ? "The running node adopts it within 2 s."
            : "It takes effect with `fleetbridge restart`.");
    node.overrides().ifPresent(Terminal::guide);
  }

  /** Whoever takes a folder out of the roots expects it to be shared no more. */
  private void nameWritableRootsLeft() {
    FilesystemPolicy files = ((DevicePolicy) ConfigFile.DEVICE.load(home)).filesystem();
    files.writableRoots().stream()
        .filter(writable -> files.roots().stream().noneMatch(Path.of(writable)::startsWith))
        .forEach(
            writable ->
                Terminal.guide(
                    writable + " is still shared, since it is in filesystem.writable_roots."));
  }
}
