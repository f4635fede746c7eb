package dev.fleetbridge.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.processes.ProcessWorkers;
import dev.fleetbridge.gateway.routes.DirectCalls;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.shape.Shapes;
import java.util.List;
import java.util.Map;

/** Runs one harmless command as an assistant's would be run, on a device of its own. */
final class SandboxTrial {
  private SandboxTrial() {}

  static Finding run(DeviceSettings real) {
    var keys = (ObjectNode) Json.tree(real.policy());
    keys.put("profile", "balanced").withObjectProperty("commands").put("mode", "unrestricted");
    keys.remove(List.of("tools", "mcpServers"));
    var trial =
        new DeviceSettings(
            real.name(),
            Shapes.read(DevicePolicy.class, keys),
            real.home().nested("doctor"),
            real.installation());
    try (DeviceNode device =
        DeviceNode.start(
            trial,
            (guardian, settings) -> {
              Roots roots = Roots.open(settings);
              return List.of(
                  ProcessWorkers.start(
                      guardian, settings, roots, Inventory.start(guardian, settings, roots)));
            })) {
      var calls = new DirectCalls(device, "doctor");
      Reply reply =
          calls
              .send(calls.prepare("run_command", Map.of("command", "exit 0")).setStructured(true))
              .join();
      if (reply.hasFailure()) {
        return Finding.failed("sandbox", Problem.of(reply.getFailure()));
      }
      JsonNode result = Json.parse(reply.getBody().toByteArray());
      return result.path("exit_code").asInt(-1) == 0
          ? Finding.ok("sandbox", String.join("\n", device.capabilities().describe()))
          : Finding.failed(
              "sandbox",
              "A command that does nothing failed: " + result.path("stderr").asText(),
              "Check commands.shell, and commands.readable for what the shell needs.");
    }
  }
}
