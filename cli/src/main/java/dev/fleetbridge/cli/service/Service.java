package dev.fleetbridge.cli.service;

import dev.fleetbridge.cli.nodes.RunningNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a service manager is asked to run.
 *
 * @param user who runs a system service; null for a service of the current user
 */
record Service(List<String> command, Map<String, String> environment, @Nullable String user) {
  static Service of(Home home, List<String> arguments, boolean system) throws IOException {
    if (!home.hasGateway()
        && Files.notExists(home.deviceConfig())
        && Files.notExists(home.gatewayConfig())) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "Nothing is set up in " + home.folder() + ", so there is no service to run.",
          "Run `fleetbridge setup`, `up` or `join` first.");
    }
    String owner = Files.getOwner(home.folder()).getName();
    if (system && owner.equals("root")) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "A system service runs as the owner of " + home.folder() + ", and that is root.",
          "Make a user for it (useradd --system --create-home fleetbridge), run `fleetbridge setup` as that user, then repeat this with "
              + Home.VARIABLE
              + " set to their folder.");
    }
    var environment = new LinkedHashMap<>(Installation.environment(home));
    environment.put(RunningNode.STARTED_BY, RunningNode.SERVICE);
    if (!system) {
      // Commands should find the programs that they find in this shell.
      environment.put("PATH", System.getenv().getOrDefault("PATH", ""));
    }
    return new Service(
        Stream.concat(Stream.of(Installation.launcher().toString()), arguments.stream()).toList(),
        environment,
        system ? owner : null);
  }
}
