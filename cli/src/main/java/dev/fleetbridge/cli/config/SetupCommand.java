package dev.fleetbridge.cli.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.nodes.NodeKind;
import dev.fleetbridge.cli.nodes.RunningNode;
import dev.fleetbridge.cli.operation.StartCommand;
import dev.fleetbridge.device.uplink.ConnectProxy;
import dev.fleetbridge.device.uplink.Enrolling;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.commands.CommandPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.install.Installation;
import dev.fleetbridge.runtime.tls.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    description = "Set this machine up by answering questions. Run it again to change the answers.")
public final class SetupCommand implements Callable<Integer> {
  private final Home home = Home.fromEnvironment();
  private final Questions ask = new Questions();

  public SetupCommand() {}

  @Override
  public Integer call() throws Exception {
    var policy = ConfigFiles.load(home.deviceConfig(), DevicePolicy.class);
    boolean isNew = !home.hasGateway() && NodeKind.of(home) == NodeKind.GATEWAY;
    Invite invite =
        isNew
                && ask.yes(
                    "Join a gateway that runs elsewhere? No makes this machine the gateway.", false)
            ? ask.read("Paste what `fleetbridge invite NAME` printed there:", "", Invite::decode)
            : null;
    Map<List<String>, JsonNode> access = askForAccess(policy);
    String host = invite == null && NodeKind.of(home) == NodeKind.GATEWAY ? askForHost() : null;
    boolean running = RunningNode.find(home).isPresent();
    boolean start = !running && ask.yes("Start it now, in the background?", true);

    ConfigFile.DEVICE.in(home).edit(access);
    if (host != null) {
      ConfigFile.GATEWAY.in(home).set(List.of("devices", "host"), new TextNode(host));
    }
    if (invite != null) {
      Terminal.guide(
          "Enrolled as "
              + Enrolling.enrol(
                      invite, Keys.generate(), ConnectProxy.parse(policy.gateway().proxy()), home)
                  .name()
              + ".");
    }
    Terminal.guide(
        "Saved in "
            + home.folder()
            + "."
            + (running
                ? " The running node adopts the access; a new address needs `restart`."
                : ""));
    int exitCode = start ? new StartCommand().call() : 0;
    Terminal.guide(
        "To start it with this machine: %s service install".formatted(Installation.program()));
    if (host != null) {
      Terminal.guide(
          "To connect an assistant: %s connect CLIENT".formatted(Installation.program()));
    }
    return exitCode;
  }

  private Map<List<String>, JsonNode> askForAccess(DevicePolicy policy) throws IOException {
    var changes = new LinkedHashMap<List<String>, JsonNode>();
    List<String> shared = policy.filesystem().allRoots();
    if (shared.isEmpty()
        || !ask.yes("Keep sharing " + String.join(", ", shared) + " as now?", true)) {
      List<String> folders = askForFolders();
      boolean write =
          !folders.isEmpty()
              && ask.yes("May assistants change files there? Every change can be undone.", false);
      changes.put(List.of("filesystem", "roots"), Json.tree(folders));
      changes.put(List.of("filesystem", "writable_roots"), Json.tree(write ? folders : List.of()));
    }
    boolean ranCommands = policy.commands().mode() != CommandPolicy.Mode.DISABLED;
    if (ask.yes("May they run commands, " + confinement(policy.commands()) + "?", ranCommands)
        != ranCommands) {
      changes.put(
          List.of("commands", "mode"), new TextNode(ranCommands ? "disabled" : "unrestricted"));
    }
    Profile profile =
        ask.read(
            "Profile: strict only reads, balanced asks you before risky calls, full never asks.",
            Names.of(policy.profile()),
            answer -> Names.choose(Profile.class, answer, "profile"));
    changes.put(List.of("profile"), new TextNode(Names.of(profile)));
    return changes;
  }

  /**
   * The answer changes neither the sandbox nor the network, so the question says how they stand.
   */
  private static String confinement(CommandPolicy commands) {
    if (!commands.sandbox()) {
      return "with no sandbox (commands.sandbox is off), so that they can do all that you can";
    }
    return commands.network() == CommandPolicy.Network.ALLOW
        ? "in a sandbox that has the network"
        : "in a sandbox with no network";
  }

  private List<String> askForFolders() throws IOException {
    var folders = new ArrayList<String>();
    while (true) {
      Optional<Path> folder =
          ask.read(
              folders.isEmpty()
                  ? "A folder to share (empty for none):"
                  : "Another (empty when done):",
              "",
              SetupCommand::folder);
      if (folder.isEmpty()) {
        return folders;
      }
      folders.add(folder.get().toString());
    }
  }

  private static Optional<Path> folder(String answer) {
    if (answer.isEmpty()) {
      return Optional.empty();
    }
    Path path = Home.expand(answer).toAbsolutePath().normalize();
    if (!Files.isDirectory(path)) {
      throw new Refusal(
          ErrorCode.NOT_A_DIRECTORY, path + " is not a folder.", "Give one that exists.");
    }
    return Optional.of(path);
  }

  private String askForHost() throws IOException {
    return ask.read(
        "The address by which other machines reach this one (127.0.0.1 for none):",
        ConfigFiles.load(home.gatewayConfig(), GatewayConfig.class).devices().host(),
        answer ->
            Shapes.read(
                    GatewayConfig.Devices.class,
                    Json.object().put("host", answer),
                    "key",
                    faults -> new Problem(ErrorCode.INVALID_ARGUMENT, faults, "Try again."))
                .host());
  }
}
