package dev.fleetbridge.cli.nodes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.owner.WorkspaceCommand;
import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.gateway.Gateway;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.Version;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Run a gateway, and this machine as the device `local`.",
      "The first run saves its flags as config. Later flags hold for that run only."
    })
public final class UpCommand implements Callable<Integer> {
  @Mixin private DeviceFlags flags;

  @Option(names = "--port", paramLabel = "PORT", description = "The MCP port (8791).")
  private @Nullable Integer port;

  @Option(
      names = "--device-port",
      paramLabel = "PORT",
      description = "The port that devices dial (8792).")
  private @Nullable Integer devicePort;

  @Option(
      names = "--device-host",
      paramLabel = "ADDR",
      description = "The address that devices dial. It opens the device port to them.")
  private @Nullable String deviceHost;

  @Option(names = "--no-local", description = "Do not offer this machine as a device.")
  private boolean noLocal;

  public UpCommand() {}

  @Override
  public Integer call() throws Exception {
    Home home = Home.fromEnvironment();
    var config =
        Settings.load(
            home.gatewayConfig(), GatewayConfig.class, GatewayConfig.TITLE, this::applyFlags);
    Optional<Settings<DevicePolicy>> policy = localPolicy(home, config.value());
    List<AutoCloseable> parts = occupy(home, policy.isPresent());
    DeviceFlags lasting = policy.map(flags::beyond).orElse(flags);
    Optional<CompletableFuture<DeviceNode>> local =
        policy.map(
            settings ->
                startLocal(config.value().hostedDevice(), settings.value(), lasting, home, parts));
    Gateway gateway =
        Gateway.start(
            home,
            config.value(),
            local.map(starting -> starting),
            () -> {
              config.saveIfFirstRun();
              if (policy.isPresent()) {
                policy.get().saveIfFirstRun();
              }
            });
    parts.addFirst(gateway);
    local.ifPresent(
        device ->
            Terminal.guide(
                Foreground.policyOf(
                    device.join(), config.value().hostedDevice(), policy.orElseThrow())));
    if (config.isBeyondFile()) {
      Terminal.guide(config.flagsAreNotKept());
    }
    if (!lasting.isEmpty()) {
      Terminal.guide(policy.orElseThrow().flagsAreNotKept());
    }
    List<String> roots =
        local
            .<List<String>>map(device -> device.join().hello().getOffer().getRootsList())
            .orElse(List.of());
    WorkspaceCommand.registerRepository(gateway, config.value().hostedDevice(), roots);
    announce(gateway, config, roots);
    parts.addLast(
        RunningNode.publish(
            home,
            Stream.of(
                    NodeKind.GATEWAY.command(),
                    config.isBeyondFile() ? words() : List.<String>of(),
                    lasting.words())
                .flatMap(List::stream)
                .toList()));
    throw new Refusal(gateway.awaitExpulsion());
  }

  private Optional<Settings<DevicePolicy>> localPolicy(Home home, GatewayConfig config)
      throws IOException {
    if (!config.local() && !flags.isEmpty()) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "--root, --write and --commands set the policy of `local`, which is turned off.",
          "Leave them out, or drop --no-local and `local: false` in gateway.yaml.");
    }
    return config.local() ? Optional.of(flags.settings(home)) : Optional.empty();
  }

  /** Takes the home for this process, and gives the list of what is closed, in order, on exit. */
  private static List<AutoCloseable> occupy(Home home, boolean withDevice) throws IOException {
    var parts = new CopyOnWriteArrayList<AutoCloseable>();
    Foreground.closeOnExit(parts);
    parts.addFirst(NodeLock.acquire(home, "gateway"));
    if (withDevice) {
      parts.addFirst(NodeLock.acquire(home, "device"));
    }
    NodeProcess.become(home);
    new NodeLog(home).keep();
    return parts;
  }

  private List<String> words() {
    return Stream.of(
            port == null ? "" : "--port=" + port,
            devicePort == null ? "" : "--device-port=" + devicePort,
            deviceHost == null ? "" : "--device-host=" + deviceHost,
            noLocal ? "--no-local" : "")
        .filter(word -> !word.isEmpty())
        .toList();
  }

  private static CompletableFuture<DeviceNode> startLocal(
      String name, DevicePolicy policy, DeviceFlags flags, Home home, List<AutoCloseable> parts) {
    return CompletableFuture.supplyAsync(
        () -> {
          DeviceNode device =
              DeviceWiring.start(name, policy, home)
                  .following(home.deviceConfig(), () -> flags.settings(home).value());
          parts.addFirst(device);
          return device;
        },
        task -> Pools.daemons("local-start").newThread(task).start());
  }

  private void applyFlags(ObjectNode keys) {
    if (port != null) {
      ConfigFiles.section(keys, "serve").put("port", port);
    }
    if (devicePort != null) {
      ConfigFiles.section(keys, "devices").put("port", devicePort);
    }
    if (deviceHost != null) {
      ConfigFiles.section(keys, "devices").put("host", deviceHost);
    }
    if (noLocal) {
      keys.put("local", false);
    }
  }

  private static void announce(
      Gateway gateway, Settings<GatewayConfig> config, List<String> roots) {
    var text = new StringJoiner("\n").add("Fleetbridge " + Version.CURRENT + " is up.");
    gateway.addresses().forEach((what, address) -> text.add("  %-13s %s".formatted(what, address)));
    if (config.value().profile() != Profile.FULL) {
      text.add(
          "  The gateway narrows every device to the profile "
              + Names.of(config.value().profile())
              + ".");
    }
    if (config.isFirstRun()) {
      text.add("Connect an MCP client with a token. For Claude Code:")
          .add(
              "  claude mcp add --transport http fleetbridge %s --header \"Authorization: Bearer $(%s token create claude)\""
                  .formatted(gateway.mcpUrl(), Installation.program()))
          .add("Add a machine:")
          .add("  " + Installation.program() + " invite NAME");
    }
    Terminal.guide(text.toString(), DashboardHint.of(gateway, config.isFirstRun(), roots));
  }
}
