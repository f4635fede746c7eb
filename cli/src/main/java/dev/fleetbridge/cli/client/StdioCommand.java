package dev.fleetbridge.cli.client;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.nodes.DeviceFlags;
import dev.fleetbridge.cli.nodes.DeviceWiring;
import dev.fleetbridge.cli.nodes.Foreground;
import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.gateway.mcp.LineSession;
import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.routes.StandaloneRoute;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Serve MCP on stdin and stdout.",
      "Without --root it goes through the running gateway, as $FLEETBRIDGE_TOKEN or else a built-in token. With --root it serves those folders by itself."
    })
public final class StdioCommand implements Callable<Integer> {
  private static final int MAX_SIDE_BY_SIDE = 32;
  private static final int FOLDER_DIGITS = 12;

  @Mixin private DeviceFlags flags;

  @Option(names = "--toolsets", paramLabel = "A,B", description = "The toolsets to list, or all.")
  private String toolsets = "";

  @Option(names = "--structured", description = "Give results as JSON.")
  private boolean structured;

  public StdioCommand() {}

  @Override
  public Integer call() throws IOException {
    if (flags.hasRoots()) {
      serveAlone();
      return 0;
    }
    if (!flags.isEmpty()) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "--write and --commands need --root.",
          "Through a gateway, the devices' own policies decide.");
    }
    return new StdioRelay(toolsets, structured, System.out).relay(System.in);
  }

  private void serveAlone() throws IOException {
    Home home = Home.fromEnvironment();
    DevicePolicy policy = flags.policyOfFlagsAlone(home);
    PrivateFiles.createFolder(home.folder());
    // Each client starts a process of its own. The same roots find the same undo journal again.
    String roots = Sha256.hex(Json.bytes(policy.filesystem().roots())).substring(0, FOLDER_DIGITS);
    for (int slot = 1; ; slot++) {
      Home own = home.nested("stdio/" + roots + "-" + slot);
      NodeLock lock;
      try {
        lock = NodeLock.acquire(own, "device");
      } catch (Refusal taken) {
        if (slot == MAX_SIDE_BY_SIDE) {
          throw taken;
        }
        continue;
      }
      DeviceNode device = DeviceWiring.start(Device.LOCAL, policy, own);
      Foreground.closeOnExit(List.of(device, lock));
      Terminal.guide(String.join("\n", device.describe()));
      new LineSession(
              new McpServer(), new StandaloneRoute(device, toolsets, structured), System.out)
          .serve(System.in);
      return;
    }
  }
}
